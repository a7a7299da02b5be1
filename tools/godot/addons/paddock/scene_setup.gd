@tool
extends RefCounted
## Adds what Godot's own importer leaves out of a scene that Paddock exported.
## It reads the nodes' `extras`, which Godot keeps from version 4.4.

const GATE_GROUP := &"paddock_gates"


## Loads an export while the game runs. Null if it cannot be read.
static func load_file(path: String) -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(path, state) != OK:
		return null
	var scene := document.generate_scene(state)
	apply(scene, path)
	return scene


## Leaves any other scene as it is. `path` is that of its file, beside which its sky is looked for.
static func apply(scene: Node, path := "") -> void:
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
			for title: String in _titles_among(node, settings.get("looping_animations", [])):
				node.get_animation(title).loop_mode = Animation.LOOP_LINEAR
			for title: String in _titles_among(node, settings.get("ambient_animations", [])):
				_play_always(scene, node, title)
		elif _extras_of(node).get("role") == "gate":
			_make_area(scene, node)
	for joint: Dictionary in settings.get("joints", []):
		if bodies.has(joint.body1) and bodies.has(joint.body2):
			_add_joint(scene, joint, bodies[joint.body1], bodies[joint.body2])
	if settings.has("fog") and settings.fog.mode > 0:
		_add_fog(scene, settings.fog)
	if settings.has("sky") and path:
		var sky := Node3D.new()
		sky.set_script(preload("sky.gd"))
		sky.set("sky_path", path.get_base_dir().path_join("%s.%s" % [settings.sky.get_file(), path.get_extension()]))
		_add(scene, scene, sky, "Sky")


static func _extras_of(node: Node) -> Dictionary:
	var extras: Variant = node.get_meta("extras", {})
	return extras if extras is Dictionary else {}


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _add(scene: Node, parent: Node, child: Node, title: String) -> void:
	child.name = title
	parent.add_child(child, true)
	child.owner = scene


## Godot changes some characters in an animation's name.
static func _titles_among(player: AnimationPlayer, names: Array) -> Array:
	var spellings := names + names.map(func(title: String) -> String: return title.validate_node_name())
	return Array(player.get_animation_list()).filter(func(title: String) -> bool: return title in spellings)


## A player plays one animation at a time, so each gets its own. The imported one stays free for the clips.
static func _play_always(scene: Node, imported: AnimationPlayer, title: String) -> void:
	var library := AnimationLibrary.new()
	library.add_animation(title, imported.get_animation(title))
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	player.autoplay = title
	player.root_node = imported.root_node
	_add(scene, imported.get_parent(), player, "Ambient")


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
