/* What the runtime's sources share, and what the pack writer must agree with. See docs/formats/pack.md. */
#ifndef PDK_INTERNAL_H
#define PDK_INTERNAL_H

#include "paddock.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PDK_MAGIC "\x89PDK\r\n\x1A\n"
#define PDK_FORMAT_VERSION 1u
#define PDK_INDEX_VERSION 3u
#define PDK_ALIGNMENT 64u
#define PDK_MOST_CLASSES 64u
#define PDK_LARGEST_SECTION (1u << 30)
#define PDK_LARGEST_RECORD 1024u
#define PDK_REPEAT_WINDOW 128u /* How far back, in new records, a column may find its value. */

typedef struct pdk_checksum {
  uint64_t sum, sum_of_sums;
} pdk_checksum;

typedef struct pdk_header {
  char magic[8];
  uint32_t version, section_count;
  uint64_t file_size, directory_offset;
  pdk_checksum directory_checksum;
  uint64_t reserved[2];
} pdk_header;

enum { PDK_PLAIN, PDK_DEFLATED, PDK_REPEATS, PDK_DELTAS };

/* The directory is sorted by type, as bytes, and then by owner. */
typedef struct pdk_section {
  char type[4];
  uint32_t owner; /* The scene, image or blob; PDK_NONE for the pack itself. */
  uint32_t encoding, stride;
  uint64_t offset, stored_size, size;
  pdk_checksum checksum;
} pdk_section;

typedef struct pdk_scene_entry {
  pdk_text id, sky;
} pdk_scene_entry;

typedef struct pdk_image_entry {
  pdk_text name;
  uint32_t width, height;
} pdk_image_entry;

typedef struct pdk_blob_entry {
  pdk_text name;
  uint32_t image; /* PDK_NONE if its bytes are in a section of its own. */
} pdk_blob_entry;

/* What moves. Each of the next five tables is absent, or has a record for each of those that it adds to. */
typedef struct pdk_animation_motion {
  uint32_t is_clip;
  pdk_range curves;
} pdk_animation_motion;

typedef struct pdk_node_motion {
  uint32_t dormant, billboard;
} pdk_node_motion;

typedef struct pdk_material_motion {
  float uv_offset[2], uv_scale[2], uv_rotation;
  pdk_range frames; /* From frame 1. */
} pdk_material_motion;

typedef struct pdk_mesh_motion {
  pdk_range bones, weights;
} pdk_mesh_motion;

/* PDK_NONE where it has none. The offsets are those of all vertices for one weight, and then for the next. */
typedef struct pdk_primitive_motion {
  uint32_t first_second_uv, first_bound_vertex, first_influence, first_offset;
} pdk_primitive_motion;

/* A curve is a pdk_channel with one of these paths. Its `node` is a node, a weight, or for the rest a material. */
enum { PDK_VISIBILITY = PDK_SCALE + 1, PDK_WEIGHT, PDK_UV_OFFSET, PDK_UV_SCALE, PDK_UV_ROTATION, PDK_COLOR, PDK_FRAME };

typedef struct pdk_frame {
  uint32_t image;
} pdk_frame;

typedef struct pdk_bone {
  uint32_t node;
  pdk_matrix inverse_bind;
} pdk_bone;

typedef struct pdk_bound_vertex {
  pdk_vec3 position, normal;
} pdk_bound_vertex;

typedef struct pdk_influence {
  uint16_t bones[4];
  float weights[4];
} pdk_influence;

typedef struct pdk_offset {
  pdk_vec3 position, normal;
  float uv[2];
} pdk_offset;

/* The collision index. Triangles lie in blocks of four, each in exactly one. A tree leads to the blocks for any query,
 * and a grid over X and Z for those that stay within a few cells. */
typedef struct pdk_index {
  uint32_t version;
  uint32_t columns, rows;
  uint32_t cell_shift;                /* A cell's side is 2 to this power, in steps. */
  float origin[4], steps_per_unit[4]; /* As x, y, z and nothing. */
  float margin;                       /* More than any query's rounding. */
} pdk_index;

#define PDK_LAST_STEP 32767
#define PDK_DEEPEST_TREE 64u

/* A link has the tags of all that it leads to in its top four bits, and none if it is unused. */
#define PDK_TAG_SHIFT 28
#define PDK_LEAF (1u << 27)       /* It leads to a block, and not a branch; */
#define PDK_TWO_BLOCKS (1u << 26) /* and to the block after that. */
#define PDK_PLACE ((1u << 26) - 1)

#define PDK_CHILDREN 16

/* Children that are branches are numbered in breadth-first order. */
typedef struct pdk_branch {
  float bounds[2][3][PDK_CHILDREN]; /* Low and high, axis, child. */
  uint32_t links[PDK_CHILDREN];
} pdk_branch;

/* Four triangles side by side. An unused lane has NaN for its corners. */
typedef struct pdk_block {
  float corners[3][3][4]; /* Axis, corner, lane. */
  uint32_t links[4];      /* To the triangles. */
} pdk_block;

/* Of a block's triangles. Only boxes need them. */
typedef struct pdk_planes {
  float normal[3][4], distance[4];
} pdk_planes;

/* The part of a block that has one tag and lies in one cell. */
typedef struct pdk_entry {
  int16_t steps[6]; /* For each axis, the low bound and the complement of the high one. */
  uint32_t link;
} pdk_entry;

/* The tables that follow those of pdk_table. */
enum {
  PDK_STRINGS = PDK_RAIL_POINTS + 1,
  PDK_INFO,
  PDK_COURSE,
  PDK_FOG,
  PDK_MINIMAP,
  PDK_KART,
  PDK_POSITIONS,
  PDK_NORMALS,
  PDK_UVS,
  PDK_COLORS,
  PDK_FACES,
  PDK_GROUP_FACES,
  PDK_ANIMATION_MOTIONS,
  PDK_NODE_MOTIONS,
  PDK_MATERIAL_MOTIONS,
  PDK_MESH_MOTIONS,
  PDK_PRIMITIVE_MOTIONS,
  PDK_CURVES,
  PDK_FRAMES,
  PDK_BONES,
  PDK_WEIGHTS,
  PDK_SECOND_UVS,
  PDK_BOUND_VERTICES,
  PDK_INFLUENCES,
  PDK_OFFSETS,
  PDK_NODE_BOUNDS,
  PDK_INDEX,
  PDK_BRANCHES,
  PDK_BLOCKS,
  PDK_PLANES,
  PDK_ENTRIES,
  PDK_CELLS, /* Each cell's first entry, and one more for the end. */
  PDK_TABLE_COUNT
};

typedef struct pdk_table_kind {
  char type[5];
  uint8_t may_grow; /* Its records may be longer than `size`. */
  uint8_t named;    /* Its records start with a name. */
  uint16_t size;
} pdk_table_kind;

extern const pdk_table_kind pdk_table_kinds[PDK_TABLE_COUNT];

typedef struct pdk_array {
  const uint8_t* bytes;
  uint32_t count, stride;
  void* owned; /* What to free. */
} pdk_array;

struct pdk_pack {
  const uint8_t* bytes; /* NULL when there is a reader. */
  pdk_read_function read;
  void* user;
  void* owned;
  uint64_t size;
  pdk_section* sections;
  uint32_t section_count;
  pdk_array strings, scenes, images, blobs;
};

struct pdk_scene {
  pdk_array tables[PDK_TABLE_COUNT];
  pdk_rail_set* rails;
  int has_avx2;
};

#define PDK_AT(type, array, index) ((const type*)(const void*)((array).bytes + (size_t)(index) * (array).stride))
#define PDK_RECORD(type, scene, table, index) PDK_AT(type, (scene)->tables[table], index)

/* NULL for an index out of range. */
static inline const void* pdk_record_at(const pdk_scene* scene, int table, uint32_t index) {
  /* NOLINTNEXTLINE(modernize-use-nullptr): this is C. */
  return index < scene->tables[table].count ? PDK_RECORD(void, scene, table, index) : NULL;
}

/* Fills in `error`, which may be NULL, and returns 0. */
int pdk_fail(pdk_error* error, pdk_status status, const char* format, ...);

pdk_checksum pdk_checksum_of(const void* bytes, size_t size);
const pdk_section* pdk_find_section(const pdk_pack* pack, const char* type, uint32_t owner);
/* Verifies and decodes a section whose records have at least `least_stride` bytes. An absent one gives an empty array.
 */
int pdk_load_section(const pdk_pack* pack, const char* type, uint32_t owner, uint32_t least_stride, pdk_array* out,
                     pdk_error* error);
/* Returns what is wrong, or NULL with `*out` allocated. */
const char* pdk_decode(const pdk_section* section, const uint8_t* stored, void** out, pdk_status* status);
/* Whether the bytes end in a NUL, so that any offset into them is a string. */
int pdk_strings_are_valid(const pdk_array* strings);

/* These return the table that is at fault, or -1. */
int pdk_verify_tables(const pdk_scene* scene, uint32_t image_count);
int pdk_verify_derived(const pdk_scene* scene);

/* Replaces a table with zeroed records that the scene owns. Returns NULL when out of memory. */
void* pdk_allocate_table(pdk_scene* scene, int table, size_t count);
void pdk_free_tables(pdk_scene* scene);
/* These make the tables that a pack need not hold: node bounds and triangles, and the index. */
int pdk_derive_geometry(pdk_scene* scene, pdk_error* error);
int pdk_build_index(pdk_scene* scene, pdk_error* error);
/* Its two halves, in this order. They return 0 when out of memory. */
int pdk_build_tree(pdk_scene* scene);
int pdk_build_grid(pdk_scene* scene);
/* No pack holds this. */
int pdk_build_rails(pdk_scene* scene, pdk_error* error);

/* Rays have a second form, which is chosen as a scene is loaded. GCC for Windows cannot align its registers' spills. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(PDK_NO_SIMD) && !defined(PDK_NO_AVX2)
#define PDK_MAY_HAVE_AVX2
int pdk_cast_ray_avx2(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t,
                      const pdk_filter* filter, pdk_hit* hit);
uint32_t pdk_cast_four_rays_avx2(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction, float max_t,
                                 const pdk_filter* filter, pdk_hit hits[4]);
#endif

#ifdef __cplusplus
}
#endif

#endif
