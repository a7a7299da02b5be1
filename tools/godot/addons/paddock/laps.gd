extends RefCounted
## Counts one racer's laps on a track that Paddock exported. Tell it each place that the racer comes to.

signal lap_ended(lap: int, seconds: float)

## The course's own number of laps.
var laps := 1
## The one that is being driven; 0 before the start line.
var lap := 0
## The gate that was passed last; -1 before the start line.
var gate := -1

var _track: Node3D
var _gates := {}
var _finish := 0
var _seconds := 0.0
var _place := Vector3.INF


func _init(track: Node3D) -> void:
	_track = track
	for node: Node in track.find_children("*", "", true, false):
		var extras: Dictionary = node.get_meta("extras", {})
		if extras.get("role") == "gate":
			_gates[int(extras.gate)] = extras
		elif extras.get("role") == "route":
			laps = extras.get("laps", 1)
			_finish = extras.finish_gate


## Only a gate that follows the last one counts, so a short cut across the field earns nothing.
func move_to(global_place: Vector3, delta: float) -> void:
	var from := _place
	_place = _track.to_local(global_place)
	_seconds += delta
	if not from.is_finite() or _gates.is_empty():
		return
	var ahead: Array = [0] if gate < 0 else _gates[gate].get("next", [])
	for number: int in ahead:
		if _passes(_gates[number], from, _place):
			return _enter(number)


## Where a racer that has fallen off goes on: the gate that it passed last. It faces +Z.
func last_gate_place() -> Transform3D:
	var extras: Dictionary = _gates[maxi(gate, 0)]
	var middle := Vector3.ZERO
	for corner: Array in extras.triangles:
		middle += _vector(corner) / extras.triangles.size()
	return _track.global_transform * Transform3D(Basis.looking_at(_vector(extras.normal), Vector3.UP, true), middle)


func _enter(number: int) -> void:
	gate = number
	if number == _finish and lap > 0:
		lap_ended.emit(lap, _seconds)
	if number == 0:
		lap += 1
		_seconds = 0


## A step is tested against the gate's faces, because a fast kart can skip a thin area between two frames.
static func _passes(extras: Dictionary, from: Vector3, to: Vector3) -> bool:
	var corners: Array = extras.get("triangles", [])
	for i in range(0, corners.size(), 3):
		if Geometry3D.segment_intersects_triangle(from, to, _vector(corners[i]), _vector(corners[i + 1]), _vector(corners[i + 2])) != null:
			return (to - from).dot(_vector(extras.normal)) > 0
	return false


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
