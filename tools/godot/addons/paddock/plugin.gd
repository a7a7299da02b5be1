@tool
extends EditorPlugin


class PostImport:
	extends EditorScenePostImportPlugin

	const SceneSetup := preload("scene_setup.gd")

	var _path := ""

	# Godot asks this of each file before it imports that, and gives the path nowhere else.
	func _get_import_options(path: String) -> void:
		_path = path

	func _post_process(scene: Node) -> void:
		SceneSetup.apply(scene, _path)


var _post_import: PostImport


func _enter_tree() -> void:
	_post_import = PostImport.new()
	add_scene_post_import_plugin(_post_import)


func _exit_tree() -> void:
	remove_scene_post_import_plugin(_post_import)
