/* The Paddock runtime: reads packs, answers collision queries and follows a race. C99. MIT licence.
 *
 * Space is right-handed with +Y up, and a face's front is the side from which its corners run counter-clockwise.
 * Opening and loading verify the data, so that no damaged pack can make a later call read out of bounds. Nothing
 * changes a pack or scene once it is open: any number of threads may use them, and queries never allocate. Nothing is
 * logged. */
#ifndef PADDOCK_H
#define PADDOCK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises whenever something is added to this header. Nothing is ever taken away. */
#define PDK_API_LEVEL 5

/* An index that is absent, or a name that was not found. */
#define PDK_NONE 0xFFFFFFFFu

/* ---- Packs ---- */

typedef struct pdk_pack pdk_pack;
typedef struct pdk_scene pdk_scene;

typedef enum pdk_status {
  PDK_OK,
  PDK_NOT_A_PACK,
  PDK_NEWER_VERSION,
  PDK_DAMAGED,
  PDK_NOT_FOUND,
  PDK_NEEDS_ZLIB, /* The pack is compressed, and the runtime was built without PDK_WITH_ZLIB. */
  PDK_OUT_OF_MEMORY,
  PDK_CANNOT_READ
} pdk_status;

/* Wherever a function takes one of these, NULL will do. */
typedef struct pdk_error {
  pdk_status status;
  char message[252];
} pdk_error;

/* These return NULL on failure. The bytes must outlive the pack; if they are aligned to 4, they are used in place. */
pdk_pack* pdk_open_memory(const void* bytes, size_t size, pdk_error* error);
/* Reads the whole file, with fopen. On Windows that means a path in the ANSI code page and at most 2 GB; a reader has
 * neither limit. */
pdk_pack* pdk_open_file(const char* path, pdk_error* error);
/* Reads only what is loaded, when it is loaded. `read` returns 0 if it cannot fill `out`. It is called by whichever
 * thread loads, so by several at once if several do. */
typedef int (*pdk_read_function)(void* user, uint64_t offset, void* out, size_t size);
pdk_pack* pdk_open_reader(pdk_read_function read, void* user, uint64_t size, pdk_error* error);
/* Free its scenes and buffers first. */
void pdk_close(pdk_pack* pack);

/* Names are UTF-8 and compared exactly. An index out of range gives NULL. */
uint32_t pdk_scene_count(const pdk_pack* pack);
const char* pdk_scene_id(const pdk_pack* pack, uint32_t scene);
uint32_t pdk_find_scene(const pdk_pack* pack, const char* id);
/* What a scene holds, as bits, without loading it: enough to tell tracks from karts in a menu. Since API level 2. */
enum { PDK_HAS_COURSE = 1, PDK_HAS_KART = 2, PDK_HAS_BODIES = 4 };
uint32_t pdk_scene_contents(const pdk_pack* pack, uint32_t scene);
pdk_scene* pdk_load_scene(const pdk_pack* pack, uint32_t scene, pdk_error* error);
void pdk_free_scene(pdk_scene* scene);

/* An image is RGBA8, sRGB, top row first. A blob that is a picture is one too; other blobs have no width or height. */
typedef struct pdk_buffer {
  const uint8_t* bytes;
  size_t size;
  uint32_t width, height;
  void* reserved[3];
} pdk_buffer;

uint32_t pdk_image_count(const pdk_pack* pack);
const char* pdk_image_name(const pdk_pack* pack, uint32_t image);
uint32_t pdk_find_image(const pdk_pack* pack, const char* name);
uint32_t pdk_blob_count(const pdk_pack* pack);
const char* pdk_blob_name(const pdk_pack* pack, uint32_t blob);
uint32_t pdk_find_blob(const pdk_pack* pack, const char* name);
/* On failure `out` is zeroed. Pass it to pdk_free_buffer either way. */
pdk_status pdk_load_image(const pdk_pack* pack, uint32_t image, pdk_buffer* out, pdk_error* error);
pdk_status pdk_load_blob(const pdk_pack* pack, uint32_t blob, pdk_buffer* out, pdk_error* error);
void pdk_free_buffer(pdk_buffer* buffer);

/* ---- What a scene holds ----
 * Records are read in place. Later versions may add members at their ends, so get each from its `_at` function. The
 * six small types that come first are held by value, and never grow. */

typedef struct pdk_vec3 {
  float x, y, z;
} pdk_vec3;
/* Give it to pdk_string. */
typedef uint32_t pdk_text;
/* Consecutive records of the table that the member's comment names. */
typedef struct pdk_range {
  uint32_t first, count;
} pdk_range;
/* Columns: where the X, Y and Z axes go, and then the origin. */
typedef struct pdk_matrix {
  pdk_vec3 x, y, z, origin;
} pdk_matrix;
/* Empty if min.x > max.x. */
typedef struct pdk_bounds {
  pdk_vec3 min, max;
} pdk_bounds;
typedef struct pdk_pose {
  pdk_vec3 position, forward, up;
} pdk_pose;

/* The `tag` of a verdict or hit. Bits, so that a filter can take several. A face that is not solid has 0, or PDK_WATER
 * if it is a sheet of water. */
enum { PDK_GROUND = 1, PDK_WALL = 2, PDK_CEILING = 4, PDK_SOLID = 7, PDK_WATER = 8 };
/* The `role` of a node or verdict. */
enum { PDK_ROLE_NONE, PDK_ROLE_GATE, PDK_ROLE_TRIGGER, PDK_ROLE_MARKER, PDK_ROLE_TEMPLATE };
/* A material's `alpha_mode`, and its `wrap_u` and `wrap_v`. */
enum { PDK_OPAQUE, PDK_MASK, PDK_BLEND };
enum { PDK_REPEAT, PDK_MIRROR, PDK_CLAMP };

typedef struct pdk_info {
  pdk_text id, format;
  pdk_text default_rules, rules; /* The rule set that suits the source, and the one that was used. */
  pdk_text sky;                  /* The id of the scene that is its sky, or "". */
  pdk_range attributes;
  float unit;           /* The scale that was applied to the source's lengths. */
  pdk_matrix to_source; /* Back to the game's own axes and units. */
} pdk_info;

typedef struct pdk_attribute {
  pdk_text name, value;
  float number; /* The value as a number, or 0. */
} pdk_attribute;

/* The `flags` of a node or primitive: what the source stated. To draw or collide, go by the verdicts. */
enum { PDK_SOURCE_HIDDEN = 1, PDK_SOURCE_SOLID = 2 };

typedef struct pdk_node {
  pdk_text name;
  uint32_t parent; /* An earlier node, or PDK_NONE. */
  uint32_t mesh;   /* Or PDK_NONE. */
  uint32_t flags, role;
  pdk_range attributes;
  pdk_vec3 translation; /* Relative to the parent: scale, then rotate, then translate. */
  float rotation[4];    /* x, y, z, w. */
  pdk_vec3 scale;
  pdk_matrix world; /* If it mirrors, the node's faces run clockwise. */
} pdk_node;

typedef struct pdk_mesh {
  pdk_text name;
  pdk_range primitives;
} pdk_mesh;

/* pdk_get_geometry gives its arrays. */
typedef struct pdk_primitive {
  uint32_t material, flags;
  pdk_range vertices, faces;
  uint32_t first_normal, first_uv, first_color; /* PDK_NONE where it has none. */
} pdk_primitive;

/* A material's `flags`. */
enum {
  PDK_DOUBLE_SIDED = 1,
  PDK_UNLIT = 2,
  PDK_ADDITIVE = 4,
  PDK_NEAREST = 8,
  PDK_TEXTURE_MISSING = 16, /* The image is a placeholder. */
  PDK_ABSENT = 32,          /* It stands in for faces that had no material. */
  PDK_HAS_ID = 64,
  PDK_HAS_TEXTURE_ID = 128,
  PDK_TEXTURE_OPTIONAL = 256 /* The game's own files may lack it, as they do for advertising. */
};

typedef struct pdk_material {
  pdk_text name, texture;
  uint32_t image; /* In the pack, or PDK_NONE. */
  uint32_t flags, alpha_mode, wrap_u, wrap_v;
  int32_t id, texture_id;
  pdk_range attributes;
  float color[4]; /* Linear, with the opacity. */
  pdk_vec3 emissive;
  float alpha_cutoff;
} pdk_material;

/* A verdict's `flags`. Whether it is solid is in its `tag`. */
enum { PDK_DRAWN = 1, PDK_ZERO_AREA = 2 };

/* What a face is. */
typedef struct pdk_verdict {
  uint32_t flags, tag, material_class, role;
  pdk_text surface; /* The game's own word, or "". */
  pdk_text marker_kind;
  pdk_text rules[4]; /* Those that decided whether it is drawn, whether solid, its class and its role. */
  uint32_t guesses;  /* Bit i is set if rules[i] guessed from a name. */
} pdk_verdict;

/* Faces of one primitive, under one node, that share a verdict. Draw the groups whose verdict has PDK_DRAWN. */
typedef struct pdk_group {
  uint32_t node, primitive, verdict;
  pdk_range faces; /* pdk_group_faces gives them. */
} pdk_group;

/* A solid face or a sheet of water, in world space. */
typedef struct pdk_triangle {
  pdk_vec3 corners[3];
  pdk_vec3 normal;
  uint32_t verdict;
} pdk_triangle;

/* A triangle of a gate or trigger, in world space. */
typedef struct pdk_facet {
  pdk_vec3 corners[3];
} pdk_facet;

typedef struct pdk_trigger {
  pdk_text name;
  uint32_t node;
  pdk_range facets;
  pdk_bounds bounds;
} pdk_trigger;

/* The `flags` of a marker or course: rules made it of faces; its centre line is derived. */
enum { PDK_FROM_RULES = 1, PDK_ROUTE_GUESSED = 2 };

typedef struct pdk_marker {
  pdk_text name, kind;
  uint32_t flags;
  pdk_range attributes;
  pdk_pose pose;
} pdk_marker;

/* The tag of a gate from which a racer is carried to the next, in any game. */
#define PDK_WARP_TAG "warpnext"

/* A gate and the stretch of road after it. Gate 0 is the start. */
typedef struct pdk_gate {
  pdk_text name;
  pdk_text tag; /* The game's own word for what happens there, such as "warpnext", or "". */
  pdk_range facets;
  pdk_range line;  /* Poses; at least one. A centre line shows progress, and may pass through obstacles. */
  pdk_range next;  /* Links, for pdk_link_at. Several at a branch; the first is the main line. */
  pdk_vec3 normal; /* The way through. */
} pdk_gate;

typedef struct pdk_course {
  uint32_t laps;   /* 0 if the game does not say. */
  uint32_t finish; /* The gate that ends the last lap. */
  uint32_t flags;
  pdk_range grid; /* Poses, pole position first. */
} pdk_course;

enum { PDK_FOG_COLOR_ONLY, PDK_FOG_EXPONENTIAL, PDK_FOG_EXPONENTIAL_SQUARED, PDK_FOG_LINEAR };

typedef struct pdk_fog {
  pdk_vec3 color; /* sRGB. */
  uint32_t mode;
  float start, end, density;
} pdk_fog;

/* A point lies at pixel (width / 2 + (x - centre_x) * scale, height / 2 + (z - centre_z) * scale). */
typedef struct pdk_minimap {
  uint32_t image; /* In the pack, or PDK_NONE. */
  uint32_t width, height;
  float centre_x, centre_z, scale;
} pdk_minimap;

/* A kart faces +Z and stands on y = 0. */
typedef struct pdk_kart {
  float half_width, half_length;
  pdk_range parameters; /* Attributes. */
} pdk_kart;

typedef struct pdk_animation {
  pdk_text name;
  uint32_t loops; /* 1 if it repeats, else 0. */
  pdk_range channels;
} pdk_animation;

enum { PDK_TRANSLATION, PDK_ROTATION, PDK_SCALE };

typedef struct pdk_channel {
  uint32_t node, path;
  uint32_t steps; /* 1 if each key holds until the next, 0 to interpolate. */
  pdk_range keys;
} pdk_channel;

typedef struct pdk_key {
  float seconds, value[4];
} pdk_key;

/* Cameras look, and spot lights shine, along their node's -Z. Angles are in radians. */
typedef struct pdk_camera {
  uint32_t node;
  float vertical_fov, near_plane, far_plane;
} pdk_camera;

typedef struct pdk_light {
  uint32_t node;
  pdk_vec3 color;
  float intensity, inner_cone, outer_cone; /* The cones are 0 for a point light. */
} pdk_light;

enum { PDK_BOX_BODY, PDK_SPHERE_BODY };

typedef struct pdk_body {
  uint32_t node, shape;
  pdk_vec3 size; /* Whole edges, or the diameter. */
  float mass;
} pdk_body;

enum { PDK_HINGE = 1, PDK_HAS_LOW_LIMIT = 2, PDK_HAS_HIGH_LIMIT = 4 };

/* In world space. Limits are degrees of node1 relative to node2, right-handed about the axis. */
typedef struct pdk_joint {
  pdk_text name;
  uint32_t flags, node1, node2;
  pdk_vec3 anchor, axis;
  float low_limit, high_limit;
} pdk_joint;

/* A line along which one can grind, in world space. This and all else about rails is there since API level 5. */
enum { PDK_CLOSED = 1 };

typedef struct pdk_rail {
  pdk_text name;
  uint32_t flags;   /* PDK_CLOSED if its last point leads back to its first. */
  pdk_range points; /* For pdk_rail_point_at. */
} pdk_rail;

typedef enum pdk_table {
  PDK_NODES,
  PDK_MESHES,
  PDK_PRIMITIVES,
  PDK_MATERIALS,
  PDK_CLASSES,
  PDK_VERDICTS,
  PDK_GROUPS,
  PDK_TRIANGLES,
  PDK_TRIGGERS,
  PDK_FACETS,
  PDK_MARKERS,
  PDK_GATES,
  PDK_LINKS,
  PDK_POSES,
  PDK_ATTRIBUTES,
  PDK_ANIMATIONS,
  PDK_CHANNELS,
  PDK_KEYS,
  PDK_CAMERAS,
  PDK_LIGHTS,
  PDK_BODIES,
  PDK_JOINTS,
  PDK_RAILS,
  PDK_RAIL_POINTS
} pdk_table;

uint32_t pdk_count(const pdk_scene* scene, pdk_table table);
/* The first record of that name, in a table whose records have names; else PDK_NONE. */
uint32_t pdk_find(const pdk_scene* scene, pdk_table table, const char* name);
/* Never NULL. It lives as long as the scene. */
const char* pdk_string(const pdk_scene* scene, pdk_text text);

/* Each gives NULL for an index out of range. */
const pdk_node* pdk_node_at(const pdk_scene* scene, uint32_t index);
/* In world space, of the node's own faces and all below it. */
const pdk_bounds* pdk_node_bounds(const pdk_scene* scene, uint32_t index);
const pdk_mesh* pdk_mesh_at(const pdk_scene* scene, uint32_t index);
const pdk_primitive* pdk_primitive_at(const pdk_scene* scene, uint32_t index);
const pdk_material* pdk_material_at(const pdk_scene* scene, uint32_t index);
/* Classes are data, not an enum: get a class's index with pdk_find(scene, PDK_CLASSES, "ice"). */
const char* pdk_class_name(const pdk_scene* scene, uint32_t index);
const pdk_verdict* pdk_verdict_at(const pdk_scene* scene, uint32_t index);
const pdk_group* pdk_group_at(const pdk_scene* scene, uint32_t index);
/* The group's `faces.count` faces, as indices into its primitive's faces. */
const uint32_t* pdk_group_faces(const pdk_scene* scene, uint32_t index);
const pdk_triangle* pdk_triangle_at(const pdk_scene* scene, uint32_t index);
const pdk_trigger* pdk_trigger_at(const pdk_scene* scene, uint32_t index);
const pdk_facet* pdk_facet_at(const pdk_scene* scene, uint32_t index);
const pdk_marker* pdk_marker_at(const pdk_scene* scene, uint32_t index);
const pdk_gate* pdk_gate_at(const pdk_scene* scene, uint32_t index);
/* A gate's index, or PDK_NONE. */
uint32_t pdk_link_at(const pdk_scene* scene, uint32_t index);
const pdk_pose* pdk_pose_at(const pdk_scene* scene, uint32_t index);
const pdk_attribute* pdk_attribute_at(const pdk_scene* scene, uint32_t index);
/* Ignores the case of ASCII letters, as the games do. */
const pdk_attribute* pdk_find_attribute(const pdk_scene* scene, pdk_range attributes, const char* name);
const pdk_animation* pdk_animation_at(const pdk_scene* scene, uint32_t index);
const pdk_channel* pdk_channel_at(const pdk_scene* scene, uint32_t index);
const pdk_key* pdk_key_at(const pdk_scene* scene, uint32_t index);
const pdk_camera* pdk_camera_at(const pdk_scene* scene, uint32_t index);
const pdk_light* pdk_light_at(const pdk_scene* scene, uint32_t index);
const pdk_body* pdk_body_at(const pdk_scene* scene, uint32_t index);
const pdk_joint* pdk_joint_at(const pdk_scene* scene, uint32_t index);
const pdk_rail* pdk_rail_at(const pdk_scene* scene, uint32_t index);
const pdk_vec3* pdk_rail_point_at(const pdk_scene* scene, uint32_t index);

/* The first is never NULL; the others are, where the scene has none. */
const pdk_info* pdk_get_info(const pdk_scene* scene);
const pdk_course* pdk_get_course(const pdk_scene* scene);
const pdk_fog* pdk_get_fog(const pdk_scene* scene);
const pdk_minimap* pdk_get_minimap(const pdk_scene* scene);
const pdk_kart* pdk_get_kart(const pdk_scene* scene);

/* Tight arrays, in the mesh's own space, ready for a GPU. Normals, UVs and colours may be NULL. */
typedef struct pdk_geometry {
  uint32_t vertex_count, face_count;
  const pdk_vec3* positions;
  const pdk_vec3* normals;
  const float* uvs;        /* Two to a vertex; v = 0 is the image's top. */
  const uint8_t* colors;   /* Four to a vertex: sRGB and alpha. */
  const uint32_t* indices; /* Three to a face. */
  const void* reserved[4];
} pdk_geometry;

/* Returns 0 for an index out of range. */
int pdk_get_geometry(const pdk_scene* scene, uint32_t primitive, pdk_geometry* out);

/* The primitive's second set of UVs, or NULL. Since API level 4. */
const float* pdk_second_uvs(const pdk_scene* scene, uint32_t primitive);

/* ---- Motion, since API level 4 ----
 * The records above are a still. A posture is the same scene at one moment: rest it, play animations into it, place its
 * nodes, and then draw from it. It belongs to the caller, and none of these calls allocates. Collision stays still. */

/* How a node turns its +Z to the camera: about its own Y; to the eye; square to the screen; or square to the screen,
 * but rolled as it was. */
enum { PDK_NO_BILLBOARD, PDK_UPRIGHT, PDK_FACING, PDK_PARALLEL, PDK_ROLLED };

typedef struct pdk_node_state {
  pdk_vec3 translation;
  float rotation[4];
  pdk_vec3 scale;
  uint32_t visible, billboard;
  pdk_matrix world; /* This and the next are set by pdk_place_nodes. */
  uint32_t shown;   /* It and all above it are visible. */
  uint32_t reserved[3];
} pdk_node_state;

/* With s and c the sine and cosine of uv_rotation, and (x, y) the UV times uv_scale, sample the image at
 * uv_offset + (c * x + s * y, c * y - s * x). */
typedef struct pdk_material_state {
  float color[4];
  float uv_offset[2], uv_scale[2], uv_rotation;
  uint32_t image;
  uint32_t reserved[6];
} pdk_material_state;

typedef struct pdk_posture {
  pdk_node_state* nodes;         /* pdk_count(scene, PDK_NODES) of them, */
  pdk_material_state* materials; /* pdk_count(scene, PDK_MATERIALS), */
  float* weights;                /* and pdk_weight_count(scene), for the morphs of all meshes. */
  void* reserved[3];
} pdk_posture;

uint32_t pdk_weight_count(const pdk_scene* scene);
/* The images that a material may show, from frame 0, which is its own. PDK_NONE past the last. */
uint32_t pdk_frame_image(const pdk_scene* scene, uint32_t material, uint32_t frame);
/* A clip is one of several to choose from, such as a rider's. The other animations all play together. */
int pdk_is_clip(const pdk_scene* scene, uint32_t animation);
float pdk_animation_seconds(const pdk_scene* scene, uint32_t animation);

/* Fills the arrays with the still. */
void pdk_rest(const pdk_scene* scene, const pdk_posture* posture);
/* Moves the posture by `share`, from 0 to 1, towards the animation at that time, so that clips can be blended. An
 * animation that loops repeats, and any other holds its end. An index out of range does nothing. */
void pdk_play(const pdk_scene* scene, uint32_t animation, double seconds, float share, const pdk_posture* posture);
/* Plays every animation that is not a clip. */
void pdk_play_all(const pdk_scene* scene, double seconds, const pdk_posture* posture);
/* Billboards turn to `camera`, which is in the scene's space and looks along its `forward`; with NULL they do not. */
void pdk_place_nodes(const pdk_scene* scene, const pdk_pose* camera, const pdk_posture* posture);

/* Whether the mesh has bones or morphs. Any other needs only its node's matrix. */
int pdk_mesh_deforms(const pdk_scene* scene, uint32_t mesh);
/* Morphs and skins a primitive of the node's mesh, into world space. The arrays are as long as pdk_get_geometry's, and
 * `normals` and `uvs` may be NULL. Returns 0, and writes nothing, if the node has no such primitive. */
int pdk_deform(const pdk_scene* scene, const pdk_posture* posture, uint32_t node, uint32_t primitive,
               pdk_vec3* positions, pdk_vec3* normals, float* uvs);

/* ---- Collision ---- */

/* A NULL or zeroed filter takes every solid face. */
typedef struct pdk_filter {
  uint32_t tags;         /* PDK_GROUND, PDK_WALL, PDK_CEILING and PDK_WATER; 0 means PDK_SOLID. */
  uint32_t reserved;     /* 0. */
  uint64_t skip_classes; /* Bit i leaves out class i. A scene has at most 64 classes. */
} pdk_filter;

/* The bit for `skip_classes`, or 0 if the scene has no such class. */
uint64_t pdk_class_bit(const pdk_scene* scene, const char* name);

typedef struct pdk_hit {
  pdk_vec3 point;  /* For a box, the triangle's centroid. */
  pdk_vec3 normal; /* Of the face's front, and of unit length. It is never turned to face the query. */
  float t;         /* point = origin + t * direction; 0 for a box. */
  uint32_t triangle, tag, material_class;
  pdk_text surface;
  uint32_t reserved[5];
} pdk_hit;

/* The nearest face, met from either side, with t from 0 to max_t, which may be infinite. `direction` need not be of
 * unit length. No ray slips between faces that share an edge. Returns 0 on a miss, and then leaves `hit`, which may be
 * NULL. */
int pdk_cast_ray(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t, const pdk_filter* filter,
                 pdk_hit* hit);
/* The same for four rays that run one way, such as those of a vehicle's wheels, and quicker if they are near each
 * other. Bit i of the result says that ray i hit, and only then is hits[i] written. Since API level 4. */
uint32_t pdk_cast_four_rays(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction, float max_t,
                            const pdk_filter* filter, pdk_hit hits[4]);
/* t is 0 at `from` and 1 at `to`. */
int pdk_cast_segment(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, const pdk_filter* filter, pdk_hit* hit);
/* The height of the first ground at or below `point`. Returns 0 if there is none. A point that is under the ground by
 * no more than rounding counts as on it, so a height that this gave finds the same ground again. */
int pdk_ground_height(const pdk_scene* scene, pdk_vec3 point, float* height);
/* How far `point` is below the first sheet of water straight above it; 0 if there is none, or ground comes first. */
float pdk_water_depth(const pdk_scene* scene, pdk_vec3 point);
/* Writes up to `capacity` indices of the triggers that enclose `point`, and returns how many there are in all. */
uint32_t pdk_triggers_at(const pdk_scene* scene, pdk_vec3 point, uint32_t* triggers, uint32_t capacity);

typedef struct pdk_box {
  pdk_vec3 centre;
  pdk_vec3 axes[3]; /* At right angles, and of unit length. */
  pdk_vec3 half_size;
} pdk_box;

/* The faces that the box overlaps or touches, by the separating-axis test on 13 axes. Writes up to `capacity`, in no
 * particular order, and returns how many there are in all. */
uint32_t pdk_box_contacts(const pdk_scene* scene, const pdk_box* box, const pdk_filter* filter, pdk_hit* contacts,
                          uint32_t capacity);

/* How a shape meets a face. This and the four calls after it are there since API level 3. */
typedef struct pdk_contact {
  pdk_vec3 point;     /* On the face, and in or on the shape. */
  pdk_vec3 direction; /* Of unit length. Moving the shape `depth` this way is the shortest way to part them. */
  pdk_vec3 normal;    /* Of the face's front. */
  float depth;
  float t; /* For a sweep: 0 at `from` and 1 at `to`. */
  uint32_t triangle, tag, material_class;
  pdk_text surface;
  uint32_t reserved[5];
} pdk_contact;

/* How deep the box is in one face, such as a `triangle` that pdk_box_contacts gave. The point is the mean of the
 * corners of the part of the face that is in the box. Returns 0 if they are apart. */
int pdk_box_penetration(const pdk_scene* scene, const pdk_box* box, uint32_t triangle, pdk_contact* contact);
/* The faces that the sphere overlaps or touches, each with its point nearest the centre. Counts as pdk_box_contacts. */
uint32_t pdk_sphere_contacts(const pdk_scene* scene, pdk_vec3 centre, float radius, const pdk_filter* filter,
                             pdk_contact* contacts, uint32_t capacity);
/* The first face that a moving sphere touches, from either side. A face that it touches at the start counts only if it
 * moves further in, so a ball can leave what it has bounced off. Returns 0 on a miss. `contact` may be NULL. */
int pdk_sweep_sphere(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, float radius, const pdk_filter* filter,
                     pdk_contact* contact);
/* For shapes of your own: calls `visit` once for each face whose bounds meet `bounds`, in no particular order. */
typedef void (*pdk_face_visitor)(void* user, uint32_t triangle);
void pdk_visit_faces(const pdk_scene* scene, pdk_bounds bounds, const pdk_filter* filter, pdk_face_visitor visit,
                     void* user);

/* ---- Rails ---- */

/* Rails, cut into their straight segments and ready to be searched. */
typedef struct pdk_rail_set pdk_rail_set;

/* The scene's own. It may be empty, and is never NULL. */
const pdk_rail_set* pdk_get_rails(const pdk_scene* scene);
/* From rails of your own, whose ranges are of `points`. It keeps neither array. Returns NULL on failure. */
pdk_rail_set* pdk_make_rails(const pdk_rail* rails, uint32_t rail_count, const pdk_vec3* points, uint32_t point_count,
                             pdk_error* error);
void pdk_free_rails(pdk_rail_set* rails);

typedef struct pdk_segment {
  pdk_vec3 from, to; /* They are never the same. */
  uint32_t rail;
  uint32_t previous,
      next; /* The segments that end at `from` and start at `to`; PDK_NONE at the ends of an open rail. */
} pdk_segment;

/* NULL for an index out of range. */
const pdk_segment* pdk_segment_at(const pdk_rail_set* rails, uint32_t index);
/* Writes up to `capacity` indices of the segments whose bounds meet `bounds`, and returns how many there are in all. */
uint32_t pdk_segments_near(const pdk_rail_set* rails, pdk_bounds bounds, uint32_t* segments, uint32_t capacity);

typedef struct pdk_rail_hit {
  pdk_vec3 point;
  pdk_vec3 direction; /* Of unit length, in the order of the rail's points. */
  float distance;
  uint32_t rail, segment;
  uint32_t reserved[3];
} pdk_rail_hit;

/* The nearest point of any rail, if it is within `reach`, which may be infinite. Returns 0 on a miss, and then leaves
 * `hit`, which may be NULL. */
int pdk_nearest_rail(const pdk_rail_set* rails, pdk_vec3 point, float reach, pdk_rail_hit* hit);

/* ---- Races ---- */

/* One racer's progress. It belongs to the caller, and may be copied. */
typedef struct pdk_race {
  uint32_t gate;     /* The last one passed. */
  uint32_t previous; /* The one before that. */
  uint32_t laps;     /* To be driven. */
  uint32_t lap;      /* 0 on the grid, then from 1. */
  int32_t crossings; /* Of the start line: forwards less backwards. */
  uint32_t finished, wrong_way;
  uint32_t open; /* No gate leads back to the start, so there is one lap, which ends with the course. */
  uint32_t reserved[8];
} pdk_race;

enum { PDK_PASSED_GATE = 1, PDK_WENT_BACK = 2, PDK_BEGAN_LAP = 4, PDK_FINISHED = 8 };

/* Puts a racer behind the start line. With `laps` 0, takes the course's own, or 1. Returns 0 if there is no course. */
int pdk_race_begin(const pdk_scene* scene, uint32_t laps, pdk_race* race);
/* Follows one step's movement, and returns what happened in it. Gates count only in order: one that is missed stops
 * progress. */
uint32_t pdk_race_move(const pdk_scene* scene, pdk_race* race, pdk_vec3 from, pdk_vec3 to);
/* NULL past the last slot. */
const pdk_pose* pdk_grid_slot(const pdk_scene* scene, uint32_t slot);
/* The start of the racer's current stretch; pole position before the first lap. NULL if there is no course. */
const pdk_pose* pdk_respawn_pose(const pdk_scene* scene, const pdk_race* race);

/* The rest is there since API level 3. Lengths run along the centre lines, take the first way at each branch ahead, and
 * leave out any gap between one line and the next. */

/* Makes `gate` the last one passed, as after a warp. If it follows the racer's own gate, that counts as driving through
 * it, and the events are returned. Otherwise the lap stays as it is. */
uint32_t pdk_race_set_gate(const pdk_scene* scene, pdk_race* race, uint32_t gate);
/* Of one lap; 0 if there is no course. */
float pdk_course_length(const pdk_scene* scene);
/* How far a racer at `position` has come from the start line, over all laps. It is negative on the grid. */
float pdk_race_distance(const pdk_scene* scene, const pdk_race* race, pdk_vec3 position);
/* The place on the centre line that is `distance` ahead of the racer, or the end of an open course. Returns 0 if there
 * is no course. */
int pdk_race_pose_ahead(const pdk_scene* scene, const pdk_race* race, pdk_vec3 position, float distance,
                        pdk_pose* pose);
/* Updates each racer's place, from 1. Start `places` zeroed, and call this after every frame: those that have finished
 * come first, and keep the order that they had. The others go by their `distances`, those of pdk_race_distance. */
void pdk_race_rank(const pdk_race* races, const float* distances, uint32_t count, uint32_t* places);
/* KartRider's rule: the racer both faces and moves against the way from each gate behind to each gate ahead. */
int pdk_race_is_wrong_way(const pdk_scene* scene, const pdk_race* race, pdk_vec3 forward, pdk_vec3 velocity);

#ifdef __cplusplus
}
#endif

#endif
