extends Node3D
## Shows a track's sky, which is a file of its own, around the camera and behind all else.

## The share of the camera's far distance at which the sky's furthest part stands.
const REACH := 0.95

@export var sky_path := ""

var _radius := 1.0


func _ready() -> void:
	var sky := _load_sky()
	if sky == null:
		push_warning("Paddock: the sky %s is not there; export it beside its track" % sky_path)
		return
	add_child(sky)
	var bounds := AABB()
	var parts := sky.find_children("*", "MeshInstance3D", true, false)
	for part: MeshInstance3D in parts:
		var box := global_transform.affine_inverse() * part.global_transform * part.get_aabb()
		bounds = box if part == parts[0] else bounds.merge(box)
		_put_beyond_the_weather(part)
	# The games stand the eye at the middle of the sky's floor.
	sky.position -= bounds.get_center() * Vector3(1, 0, 1)
	bounds.position += sky.position
	_radius = maxf(bounds.position.abs().max(bounds.end.abs()).length(), 0.001)


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if camera != null:
		global_transform = Transform3D(Basis.from_scale(Vector3.ONE * camera.far * REACH / _radius), camera.global_position)


func _load_sky() -> Node3D:
	if ResourceLoader.exists(sky_path, "PackedScene"):
		return load(sky_path).instantiate()
	if not FileAccess.file_exists(sky_path):
		return null
	return load("res://addons/paddock/scene_setup.gd").load_file(sky_path)


static func _put_beyond_the_weather(part: MeshInstance3D) -> void:
	part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	for surface in part.mesh.get_surface_count():
		var material := part.get_active_material(surface) as BaseMaterial3D
		if material != null:
			material.disable_fog = true
			material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
