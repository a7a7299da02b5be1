extends Node3D
## Drives a track from `paddock export`, counting laps and showing the surface under the wheel:
##     godot --path tools/godot -- /whole/path/meadow_R01.glb [--autopilot]

const Kart := preload("kart.gd")
const Laps := preload("res://addons/paddock/laps.gd")
const SceneSetup := preload("res://addons/paddock/scene_setup.gd")

## How far ahead the autopilot aims, and how far a kart may fall.
const LOOK_AHEAD := 10.0
const LONGEST_FALL := 100.0

var _kart := Kart.new()
var _laps: Laps
var _line: Array[Vector3] = []
var _aim := 0
var _classes_met := {}
var _has_autopilot := "--autopilot" in OS.get_cmdline_user_args()


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var track: Node3D = SceneSetup.load_file(arguments[0]) if arguments else null
	var start: Node3D = track.find_child("grid 0", true, false) if track else null
	if start == null:
		printerr("After --, give the whole path of a track with a course, as `paddock export` writes it.")
		set_physics_process(false)
		return get_tree().quit(1)
	add_child(track)
	_kart.transform = start.global_transform.translated(Vector3.UP)
	add_child(_kart)
	_laps = Laps.new(track)
	_laps.lap_ended.connect(_on_lap_ended)
	_read_main_line(track.find_child("route", true, false).get_meta("extras"), track)


func _physics_process(delta: float) -> void:
	_kart.throttle = 1.0 if _has_autopilot else Input.get_axis("ui_down", "ui_up")
	_kart.steering = _steering_along_the_line() if _has_autopilot else Input.get_axis("ui_right", "ui_left")
	_laps.move_to(_kart.global_position, delta)
	if _kart.position.y < _laps.last_gate_place().origin.y - LONGEST_FALL:
		_kart.transform = _laps.last_gate_place()
		_kart.velocity = Vector3.ZERO
	if _kart.material_class:
		_classes_met[_kart.material_class] = true
	$Label.text = "Lap %d of %d\n%s" % [maxi(_laps.lap, 1), _laps.laps, _kart.material_class]
	$Camera.look_at_from_position(_kart.position - _kart.basis.z * 7 + Vector3.UP * 2.5, _kart.position + Vector3.UP)


func _on_lap_ended(lap: int, seconds: float) -> void:
	print("Lap %d: %.2f s, over %s" % [lap, seconds, ", ".join(_classes_met.keys())])
	if lap == _laps.laps:
		get_tree().quit()


## The first of each gate's `next` is the main road.
func _read_main_line(route: Dictionary, track: Node) -> void:
	var passed := {}
	var number := 0
	while not passed.has(number):
		passed[number] = true
		for point: Array in route.sections[number].points:
			_line.append(Vector3(point[0], point[1], point[2]))
		var next: Array = track.find_child("gate %d" % number, true, false).get_meta("extras").get("next", [0])
		number = next[0]


func _steering_along_the_line() -> float:
	if _kart.position.distance_to(_line[_aim]) < LOOK_AHEAD:
		_aim = (_aim + 1) % _line.size()
	var ahead := _kart.to_local(_line[_aim])
	return clampf(3 * atan2(ahead.x, ahead.z), -1, 1)
