extends CharacterBody3D
## A ball that drives like a kart, and is slowed by what is under its wheel. It faces +Z.

const Surfaces := preload("res://addons/paddock/surfaces.gd")

const RADIUS := 0.8
const TOP_SPEED := 35.0
const ACCELERATION := 20.0
const TURN_RATE := 2.0
const GRAVITY := 30.0
## Shares of the top speed, by material class.
const PACE := {"grass": 0.5, "sand": 0.5, "dirt": 0.8, "snow": 0.8, "water": 0.3, "boost": 1.5}

## From -1 to 1. Positive steering turns left.
var throttle := 0.0
var steering := 0.0
## Empty in the air.
var material_class := ""

var _speed := 0.0
var _wheel := RayCast3D.new()


func _ready() -> void:
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = RADIUS
	add_child(collider)
	var body := MeshInstance3D.new()
	body.mesh = BoxMesh.new()
	body.mesh.size = Vector3(1.4, 0.6, 2)
	body.position.y = 0.4 - RADIUS
	add_child(body)
	_wheel.target_position = Vector3.DOWN * 2 * RADIUS
	add_child(_wheel)


func _physics_process(delta: float) -> void:
	material_class = Surfaces.under(_wheel).get("material_class", "")
	_speed = move_toward(_speed, throttle * TOP_SPEED * PACE.get(material_class, 1.0), ACCELERATION * delta)
	rotate_y(steering * TURN_RATE * delta)
	velocity = basis.z * _speed + Vector3.UP * (velocity.y - GRAVITY * delta)
	move_and_slide()
