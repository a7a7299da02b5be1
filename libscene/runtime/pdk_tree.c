/* Builds the tree of the collision index, and its blocks. It is first a binary one, by the surface area heuristic. Its
 * nodes are then gathered into wide branches at the least cost, after Ylitie, Karras and Laine (2017). */
#include <stdlib.h>

#include "pdk_query.h"

#define BINS 16
/* Items are told apart by where they are along an axis, or by their size. The last keeps a huge face from the rest. */
#define MEASURES 4
/* What a ray pays for a leaf, where a branch costs 1. */
#define LEAF_COST 1.3f

typedef struct item {
  pdk_f4 low, high;
  pdk_f4 measures;
  uint32_t link;
} item;

typedef struct extent {
  pdk_f4 low, high;
} extent;

typedef struct bvh_node {
  extent box;
  uint32_t first, count; /* Its items. */
  uint32_t left;         /* Its right follows that. 0 where it is one block. */
  uint32_t depth, link_tags;
  float costs[PDK_CHILDREN - 1]; /* Of all below it, as at most 1, 2 and so on of a branch's children. */
} bvh_node;

typedef struct builder {
  pdk_scene* scene;
  item* items;
  bvh_node* nodes;
  uint32_t node_count, block_count;
  float per_size; /* Keeps areas within floats. */
} builder;

static extent no_extent(void) {
  const extent none = {f4_all(PDK_HUGE), f4_all(-PDK_HUGE)};
  return none;
}

static ALWAYS_INLINE void extend(extent* box, pdk_f4 low, pdk_f4 high) {
  box->low = f4_min(box->low, low);
  box->high = f4_max(box->high, high);
}

static ALWAYS_INLINE float area_of(const builder* b, const extent* box) {
  float size[4];
  f4_store(size, f4_mul(f4_max(f4_sub(box->high, box->low), f4_all(0)), f4_all(b->per_size)));
  return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

/* A block of one triangle costs as much to test as one of four. */
static ALWAYS_INLINE float cost_of(const builder* b, const extent* box, uint32_t count) {
  const uint32_t blocks = (count + 3) / 4;
  return area_of(b, box) * (float)blocks;
}

static ALWAYS_INLINE void bins_of(const item* it, pdk_f4 from, pdk_f4 scale, float bins[MEASURES]) {
  f4_store(bins, f4_min(f4_max(f4_mul(f4_sub(it->measures, from), scale), f4_all(0)), f4_all(BINS - 1)));
}

typedef struct cut {
  float cost;
  int measure, bin; /* The items in lower bins come first. */
} cut;

static void try_cuts(const builder* b, const extent boxes[BINS], const uint32_t counts[BINS], int measure, cut* best) {
  float cost_from[BINS];
  extent box = no_extent();
  uint32_t count = 0;
  for (int bin = BINS - 1; bin > 0; --bin) {
    if (counts[bin] == 0) continue;
    extend(&box, boxes[bin].low, boxes[bin].high);
    cost_from[bin] = cost_of(b, &box, count += counts[bin]);
  }
  box = boxes[0];
  count = counts[0];
  for (int bin = 1; bin < BINS; ++bin) {
    if (counts[bin] == 0) continue;
    const cut here = {cost_of(b, &box, count) + cost_from[bin], measure, bin};
    if (count > 0 && here.cost < best->cost) *best = here;
    extend(&box, boxes[bin].low, boxes[bin].high);
    count += counts[bin];
  }
}

/* Sorts the items to either side of the cheapest cut. Returns how many come first. */
static uint32_t split(builder* b, const bvh_node* whole) {
  item* items = b->items + whole->first;
  /* Halving from here on is sure to end within the depth that queries allow. */
  if (whole->depth > PDK_DEEPEST_TREE / 2) return whole->count / 2;
  extent range = no_extent();
  for (uint32_t i = 0; i < whole->count; ++i) extend(&range, items[i].measures, items[i].measures);
  const pdk_f4 scale = f4_div(f4_all(BINS), f4_max(f4_sub(range.high, range.low), f4_all(1e-30f)));

  extent boxes[MEASURES][BINS];
  uint32_t counts[MEASURES][BINS] = {{0}};
  float bins[MEASURES];
  for (int i = 0; i < MEASURES * BINS; ++i) boxes[i / BINS][i % BINS] = no_extent();
  for (uint32_t i = 0; i < whole->count; ++i) {
    bins_of(&items[i], range.low, scale, bins);
    for (int measure = 0; measure < MEASURES; ++measure) {
      extend(&boxes[measure][(int)bins[measure]], items[i].low, items[i].high);
      ++counts[measure][(int)bins[measure]];
    }
  }
  cut best = {PDK_HUGE, 0, 0};
  for (int measure = 0; measure < MEASURES; ++measure) try_cuts(b, boxes[measure], counts[measure], measure, &best);

  uint32_t before = 0;
  for (uint32_t i = 0; i < whole->count; ++i) {
    bins_of(&items[i], range.low, scale, bins);
    if ((int)bins[best.measure] >= best.bin) continue;
    const item moved = items[i];
    items[i] = items[before];
    items[before++] = moved;
  }
  return before > 0 && before < whole->count ? before : whole->count / 2;
}

static void add_node(builder* b, uint32_t first, uint32_t count, uint32_t depth) {
  bvh_node added = {.box = no_extent(), .first = first, .count = count, .depth = depth};
  for (const item* it = b->items + first; it != b->items + first + count; ++it) {
    extend(&added.box, it->low, it->high);
    added.link_tags |= it->link & ~PDK_PLACE;
  }
  b->nodes[b->node_count++] = added;
  b->block_count += count > 0 && count <= 4;
}

/* It has one block or two. */
static int is_leaf(const builder* b, const bvh_node* node) {
  return !node->left || (!b->nodes[node->left].left && !b->nodes[node->left + 1].left);
}

/* The least cost of a node's two sides as at most `lanes` children, and how many of those go to the left. */
static float share_lanes(const builder* b, const bvh_node* node, int lanes, int* left_lanes) {
  float least = 0;
  for (int left = 1; left < lanes; ++left) {
    const float cost = b->nodes[node->left].costs[left - 1] + b->nodes[node->left + 1].costs[lanes - left - 1];
    if (left > 1 && !(cost < least)) continue;
    least = cost;
    *left_lanes = left;
  }
  return least;
}

static void price(const builder* b, bvh_node* node) {
  int unused;
  node->costs[0] = is_leaf(b, node) ? LEAF_COST * area_of(b, &node->box)
                                    : area_of(b, &node->box) + share_lanes(b, node, PDK_CHILDREN, &unused);
  for (int lanes = 2; lanes < PDK_CHILDREN; ++lanes)
    node->costs[lanes - 1] =
        node->left ? pdk_min(share_lanes(b, node, lanes, &unused), node->costs[0]) : node->costs[0];
}

/* Lists the nodes that stand for this one in at most `lanes` children. Returns where the next goes. */
static uint32_t* gather(const builder* b, uint32_t index, int lanes, uint32_t* next) {
  const bvh_node* node = &b->nodes[index];
  int left = 1;
  if (!node->left || lanes == 1 || (lanes < PDK_CHILDREN && share_lanes(b, node, lanes, &left) > node->costs[0])) {
    *next = index;
    return next + 1;
  }
  share_lanes(b, node, lanes, &left);
  return gather(b, node->left + 1, lanes - left, gather(b, node->left, left, next));
}

static void add_block(builder* b, const bvh_node* node) {
  pdk_block* block = (pdk_block*)b->scene->tables[PDK_BLOCKS].owned + b->block_count;
  pdk_planes* planes = (pdk_planes*)b->scene->tables[PDK_PLANES].owned + b->block_count++;
  memset(block->corners, 0xFF, sizeof block->corners);
  memset(planes, 0xFF, sizeof *planes);
  for (uint32_t lane = 0; lane < node->count; ++lane) {
    block->links[lane] = b->items[node->first + lane].link;
    const pdk_triangle* triangle = pdk_triangle_at(b->scene, block->links[lane] & PDK_PLACE);
    for (int i = 0; i < 9; ++i) block->corners[i / 3][i % 3][lane] = pdk_part(triangle->corners[i % 3], i / 3);
    for (int axis = 0; axis < 3; ++axis) planes->normal[axis][lane] = pdk_part(triangle->normal, axis);
    planes->distance[lane] = pdk_dot(triangle->normal, triangle->corners[0]);
  }
}

static uint32_t add_leaf(builder* b, const bvh_node* node) {
  const uint32_t link = PDK_LEAF | (node->left ? PDK_TWO_BLOCKS : 0) | b->block_count;
  add_block(b, node->left ? &b->nodes[node->left] : node);
  if (node->left) add_block(b, &b->nodes[node->left + 1]);
  return link;
}

/* `queue` has room for every node. */
static int store(builder* b, uint32_t* queue) {
  uint32_t children[PDK_CHILDREN];
  uint32_t count = 1;
  for (uint32_t i = 0; i < count; ++i) {
    for (const uint32_t *child = children, *end = gather(b, queue[i], PDK_CHILDREN, children); child != end; ++child) {
      if (!is_leaf(b, &b->nodes[*child])) queue[count++] = *child;
    }
  }
  pdk_branch* branches = pdk_allocate_table(b->scene, PDK_BRANCHES, count);
  if (!branches || !pdk_allocate_table(b->scene, PDK_BLOCKS, b->block_count) ||
      !pdk_allocate_table(b->scene, PDK_PLANES, b->block_count))
    return 0;
  b->block_count = 0;
  for (uint32_t i = 0, next = 1; i < count && b->nodes[0].count > 0; ++i) {
    for (ptrdiff_t lane = 0, lanes = gather(b, queue[i], PDK_CHILDREN, children) - children; lane < lanes; ++lane) {
      const bvh_node* child = &b->nodes[children[lane]];
      float low[4], high[4];
      f4_store(low, child->box.low), f4_store(high, child->box.high);
      for (int axis = 0; axis < 3; ++axis) {
        branches[i].bounds[0][axis][lane] = low[axis];
        branches[i].bounds[1][axis][lane] = high[axis];
      }
      branches[i].links[lane] = child->link_tags | (is_leaf(b, child) ? add_leaf(b, child) : next++);
    }
  }
  return 1;
}

static item item_of(const pdk_scene* scene, uint32_t triangle) {
  const pdk_bounds box = pdk_bounds_of(pdk_triangle_at(scene, triangle));
  const pdk_f4 margin = f4_all(pdk_margin_of(&box));
  const pdk_vec3 size = pdk_sub(box.max, box.min);
  const float measures[MEASURES] = {box.min.x + box.max.x, box.min.y + box.max.y, box.min.z + box.max.z,
                                    size.x + size.y + size.z};
  const item it = {f4_sub(f4_from(box.min), margin), f4_add(f4_from(box.max), margin), f4_load(measures),
                   pdk_verdict_of(scene, triangle)->tag << PDK_TAG_SHIFT | triangle};
  return it;
}

/* Memory from malloc need not suit vectors. */
static void* aligned(void* memory) { return (char*)memory + (16 - (uintptr_t)memory % 16) % 16; }

int pdk_build_tree(pdk_scene* scene) {
  const uint32_t count = pdk_count(scene, PDK_TRIANGLES);
  void* items = calloc((size_t)count + 1, sizeof(item));
  void* nodes = calloc(2 * (size_t)count + 2, sizeof(bvh_node));
  uint32_t* queue = calloc((size_t)count + 1, sizeof *queue);
  int built = items && nodes && queue;
  if (built) {
    builder b = {scene, aligned(items), aligned(nodes), 0, 0, 0};
    for (uint32_t i = 0; i < count; ++i) b.items[i] = item_of(scene, i);
    add_node(&b, 0, count, 1);
    float size[4];
    f4_store(size, f4_sub(b.nodes[0].box.high, b.nodes[0].box.low));
    b.per_size = 1 / (size[0] + size[1] + size[2]);
    for (bvh_node* node = b.nodes; node != b.nodes + b.node_count; ++node) {
      if (node->count <= 4) continue;
      const uint32_t before = split(&b, node);
      node->left = b.node_count;
      add_node(&b, node->first, before, node->depth + 1);
      add_node(&b, node->first + before, node->count - before, node->depth + 1);
    }
    for (uint32_t i = b.node_count; i-- > 0;) price(&b, &b.nodes[i]);
    built = store(&b, queue);
  }
  free(items);
  free(nodes);
  free(queue);
  return built;
}
