extends RefCounted
## Says what a ray has hit on a track that Paddock exported.


## Has `collision`, `material_class` and perhaps `surface`. It is empty if the ray has hit nothing, or something else.
static func under(ray: RayCast3D) -> Dictionary:
	var body := ray.get_collider() as CollisionObject3D
	if body == null:
		return {}
	# Godot puts a node's `extras` on its shape or on the body around that, as its version and the form of export have it.
	for node: Node in [body.shape_owner_get_owner(body.shape_find_owner(ray.get_collider_shape())), body]:
		var extras: Dictionary = node.get_meta("extras", {})
		if extras.has("material_class"):
			return extras
	return {}
