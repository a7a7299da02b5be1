extends SceneTree
## Prints as JSON what Godot makes of some exports. The arguments are a floor that faces down, a door that starts
## hidden, and a track that has been imported with the add-on.


func _load_plainly(path: String) -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	var scene := document.generate_scene(state)
	root.add_child(scene)
	return scene


func _count_floors(path: String) -> int:
	var scene := _load_plainly(path)
	await physics_frame
	await physics_frame
	var floors := 0
	for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		var faces := mesh.mesh.get_faces()
		for i in range(0, faces.size(), 3):
			var middle := mesh.global_transform * ((faces[i] + faces[i + 1] + faces[i + 2]) / 3)
			var ray := PhysicsRayQueryParameters3D.create(middle + Vector3.UP * 0.1, middle + Vector3.DOWN * 0.1)
			floors += 1 if scene.get_world_3d().direct_space_state.intersect_ray(ray) else 0
	scene.free()
	return floors


func _door_axis(path: String) -> Array:
	var scene := _load_plainly(path)
	var player: AnimationPlayer = scene.find_child("AnimationPlayer")
	player.play(player.get_animation_list()[0])
	player.seek(0.5, true)
	var axis: Vector3 = scene.find_children("*", "MeshInstance3D", true, false)[0].global_basis.y
	scene.free()
	return [axis.x, axis.y, axis.z]


func _initialize() -> void:
	await process_frame
	var paths := OS.get_cmdline_user_args()
	var result := {"floors": await _count_floors(paths[0]), "door_axis": _door_axis(paths[1])}
	var track: Node = load(paths[2]).instantiate()
	root.add_child(track)
	await process_frame
	result.gates = get_nodes_in_group("paddock_gates").size()
	result.sky_meshes = track.find_child("Sky").find_children("*", "MeshInstance3D", true, false).size()
	var players := track.find_children("*", "AnimationPlayer", true, false)
	result.playing = players.filter(func(player: AnimationPlayer) -> bool: return player.is_playing()).size()
	print("RESULT ", JSON.stringify(result))
	quit()
