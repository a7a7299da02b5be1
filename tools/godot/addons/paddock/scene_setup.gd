@tool
extends RefCounted
## Adds what Godot's own importer leaves out of a scene that Paddock exported.
## It reads the nodes' `extras`, which Godot keeps from version 4.4.

const GATE_GROUP := &"paddock_gates"


## Leaves any other scene as it is. A game that loads glTF while it runs can call this too.
static func apply(scene: Node) -> void:
	var settings := {}
	var bodies := {}
	var nodes := scene.find_children("*", "", true, false)
	for node: Node in nodes:
		var extras := _extras_of(node)
		if extras.get("group") == "scene":
			settings = extras
	if settings.is_empty():
		return

	for node: Node in nodes:
		var extras := _extras_of(node)
		if extras.has("mass"):
			bodies[extras.get("source_name")] = node if node is RigidBody3D else _make_body(scene, node)

	for node: Node in nodes:
		if node is CollisionShape3D and node.shape is ConcavePolygonShape3D:
			# The games meet a face from either side.
			node.shape.backface_collision = true
		elif node is AnimationPlayer:
			_set_loops(node, settings.get("looping_animations", []))
		elif _extras_of(node).get("role") == "gate":
			_make_area(scene, node)
	for joint: Dictionary in settings.get("joints", []):
		if bodies.has(joint.body1) and bodies.has(joint.body2):
			_add_joint(scene, joint, bodies[joint.body1], bodies[joint.body2])
	if settings.has("fog") and settings.fog.mode > 0:
		_add_fog(scene, settings.fog)


static func _extras_of(node: Node) -> Dictionary:
	var extras: Variant = node.get_meta("extras", {})
	return extras if extras is Dictionary else {}


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _add(scene: Node, parent: Node, child: Node, title: String) -> void:
	child.name = title
	parent.add_child(child, true)
	child.owner = scene


static func _set_loops(player: AnimationPlayer, names: Array) -> void:
	for title: String in player.get_animation_list():
		for looping: String in names:
			if title in [looping, looping.validate_node_name()]:
				player.get_animation(title).loop_mode = Animation.LOOP_LINEAR


## Puts a body in the place of a mesh, with the mesh as its child.
static func _make_body(scene: Node, mesh: Node3D) -> RigidBody3D:
	var extras := _extras_of(mesh)
	var body := RigidBody3D.new()
	body.mass = extras.mass
	body.transform = mesh.transform
	body.set_meta("extras", extras)
	var collider := CollisionShape3D.new()
	if extras.has("box"):
		collider.shape = BoxShape3D.new()
		collider.shape.size = _vector(extras.box.size)
	else:
		collider.shape = SphereShape3D.new()
		collider.shape.radius = extras.sphere.radius
	var title := mesh.name
	var parent := mesh.get_parent()
	mesh.owner = null
	parent.remove_child(mesh)
	mesh.transform = Transform3D.IDENTITY
	_add(scene, parent, body, title)
	_add(scene, body, mesh, "Look")
	_add(scene, body, collider, "Shape")
	return body


## The default form of export has made it an area already.
static func _make_area(scene: Node, gate: Node3D) -> void:
	var extras := _extras_of(gate)
	var area := gate as Area3D
	if area == null and extras.has("triangles"):
		var box := AABB()
		for corner: Array in extras.triangles:
			box = box.expand(gate.transform.affine_inverse() * _vector(corner))
		var collider := CollisionShape3D.new()
		collider.shape = BoxShape3D.new()
		collider.shape.size = box.size.maxf(box.size.length() / 100)
		area = Area3D.new()
		area.set_meta("extras", extras)
		_add(scene, gate, area, "Area")
		_add(scene, area, collider, "Shape")
	if area != null:
		area.add_to_group(GATE_GROUP, true)


static func _add_joint(scene: Node, data: Dictionary, first: Node, second: Node) -> void:
	var joint: Joint3D = HingeJoint3D.new() if data.kind == "hinge" else PinJoint3D.new()
	if joint is HingeJoint3D:
		# A hinge turns about its Z.
		joint.quaternion = Quaternion(Vector3.BACK, _vector(data.axis).normalized())
		var limits: Dictionary = data.get("limits_degrees", {})
		joint.set_flag(HingeJoint3D.FLAG_USE_LIMIT, not limits.is_empty())
		joint.set_param(HingeJoint3D.PARAM_LIMIT_LOWER, deg_to_rad(limits.get("min", -180)))
		joint.set_param(HingeJoint3D.PARAM_LIMIT_UPPER, deg_to_rad(limits.get("max", 180)))
	joint.position = _vector(data.anchor)
	_add(scene, scene, joint, data.name if data.name else "Joint")
	joint.node_a = joint.get_path_to(first)
	joint.node_b = joint.get_path_to(second)


static func _add_fog(scene: Node, fog: Dictionary) -> void:
	const LINEAR := 3
	var environment := Environment.new()
	environment.fog_enabled = true
	environment.fog_light_color = Color(fog.color[0], fog.color[1], fog.color[2])
	environment.fog_density = 1.0 if fog.mode == LINEAR else fog.density
	if fog.mode == LINEAR:
		environment.fog_mode = Environment.FOG_MODE_DEPTH
		environment.fog_depth_begin = fog.start
		environment.fog_depth_end = fog.end
	var holder := WorldEnvironment.new()
	holder.environment = environment
	_add(scene, scene, holder, "Fog")
