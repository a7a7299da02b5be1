/* Builds the collision index. */
#include <stdlib.h>

#include "pdk_math.h"

#define BINS 16

typedef struct item {
  pdk_bounds bounds;
  uint32_t triangle, tag;
} item;

typedef struct span {
  uint32_t first, count, depth;
} span;

typedef struct builder {
  pdk_scene* scene;
  item* items;
  uint32_t count;
  pdk_bounds bounds;
  float margin; /* More than any query's rounding. Boxes and cells are widened by it. */
  span* queue;  /* The items of each branch. */
  pdk_branch* branches;
  uint32_t branch_count;
  span* leaves;
  uint32_t leaf_count;
  pdk_index grid;
  uint32_t* cell_ends;
  uint32_t* filed; /* Items, cell by cell. */
} builder;

static double half_area(const pdk_bounds* box) {
  const pdk_vec3 size = pdk_sub(box->max, box->min);
  return (double)size.x * size.y + (double)size.y * size.z + (double)size.z * size.x;
}

/* A block of one triangle costs as much to test as one of four. */
static double cost_of(const pdk_bounds* box, uint32_t count) {
  const uint32_t blocks = (count + 3) / 4;
  return half_area(box) * blocks;
}

static pdk_bounds bounds_of(const builder* b, span part) {
  pdk_bounds box = pdk_no_bounds();
  for (uint32_t i = part.first; i < part.first + part.count; ++i)
    pdk_enclose(&box, b->items[i].bounds.min, b->items[i].bounds.max);
  return box;
}

static pdk_vec3 doubled_centre(const item* it) { return pdk_along(it->bounds.min, it->bounds.max, 1); }

static uint32_t bin_of(const item* it, const pdk_bounds* centres, int axis) {
  const float low = pdk_part(centres->min, axis);
  return pdk_cell((pdk_part(doubled_centre(it), axis) - low) * (BINS / (pdk_part(centres->max, axis) - low)), BINS);
}

/* Sorts the items to either side of the plane that the surface area heuristic likes best. Returns how many come first.
 */
static uint32_t split(builder* b, span part) {
  item* items = b->items + part.first;
  /* Halving from here on is sure to end within the depth that queries allow. */
  if (part.depth > PDK_DEEPEST_TREE / 2) return part.count / 2;
  pdk_bounds centres = pdk_no_bounds();
  for (uint32_t i = 0; i < part.count; ++i) pdk_enclose(&centres, doubled_centre(&items[i]), doubled_centre(&items[i]));

  double best_cost = 0;
  int best_axis = -1;
  uint32_t best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    pdk_bounds boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int bin = 0; bin < BINS; ++bin) boxes[bin] = pdk_no_bounds();
    for (uint32_t i = 0; i < part.count; ++i) {
      const uint32_t bin = bin_of(&items[i], &centres, axis);
      pdk_enclose(&boxes[bin], items[i].bounds.min, items[i].bounds.max);
      ++counts[bin];
    }
    double cost_from[BINS];
    pdk_bounds box = pdk_no_bounds();
    uint32_t count = 0;
    for (int bin = BINS - 1; bin > 0; --bin) {
      pdk_enclose(&box, boxes[bin].min, boxes[bin].max);
      cost_from[bin] = cost_of(&box, count += counts[bin]);
    }
    box = pdk_no_bounds();
    count = 0;
    for (uint32_t bin = 1; bin < BINS; ++bin) {
      pdk_enclose(&box, boxes[bin - 1].min, boxes[bin - 1].max);
      const double cost = cost_of(&box, count += counts[bin - 1]) + cost_from[bin];
      if (count == 0 || count == part.count || (best_axis >= 0 && !(cost < best_cost))) continue;
      best_cost = cost;
      best_axis = axis;
      best_bin = bin;
    }
  }
  if (best_axis < 0) return part.count / 2;

  uint32_t before = 0;
  for (uint32_t i = 0; i < part.count; ++i) {
    if (bin_of(&items[i], &centres, best_axis) >= best_bin) continue;
    const item moved = items[i];
    items[i] = items[before];
    items[before++] = moved;
  }
  return before > 0 && before < part.count ? before : part.count / 2;
}

static void make_branch(builder* b, uint32_t index) {
  span parts[4] = {b->queue[index]};
  pdk_bounds boxes[4] = {pdk_no_bounds()};
  int part_count = parts[0].count > 0;
  for (; part_count < 4; ++part_count) {
    int chosen = -1;
    for (int i = 0; i < part_count; ++i) {
      const int deep = parts[i].depth > PDK_DEEPEST_TREE / 2;
      if (parts[i].count > 4 && (chosen < 0 || (deep ? parts[i].count > parts[chosen].count
                                                     : half_area(&boxes[i]) > half_area(&boxes[chosen]))))
        chosen = i;
    }
    if (chosen < 0) break;
    const uint32_t before = split(b, parts[chosen]);
    parts[part_count] = parts[chosen];
    parts[part_count].first += before;
    parts[part_count].count -= before;
    parts[chosen].count = before;
    boxes[chosen] = bounds_of(b, parts[chosen]);
    boxes[part_count] = bounds_of(b, parts[part_count]);
  }

  pdk_branch* branch = &b->branches[index];
  for (int lane = 0; lane < part_count; ++lane) {
    const pdk_bounds box = bounds_of(b, parts[lane]);
    for (int axis = 0; axis < 3; ++axis) {
      branch->bounds[0][axis][lane] = pdk_part(box.min, axis) - b->margin;
      branch->bounds[1][axis][lane] = pdk_part(box.max, axis) + b->margin;
    }
    for (uint32_t i = 0; i < parts[lane].count; ++i) branch->tags[lane] |= b->items[parts[lane].first + i].tag;
    ++parts[lane].depth;
    if (parts[lane].count <= 4) {
      branch->children[lane] = PDK_LEAF | b->leaf_count;
      b->leaves[b->leaf_count++] = parts[lane];
    } else {
      branch->children[lane] = b->branch_count;
      b->queue[b->branch_count++] = parts[lane];
    }
  }
}

/* Whether no edge of the triangle, seen from above, has the whole square beyond it. */
static int touches_square(const pdk_vec3 corners[3], double x, double z, double half_side) {
  for (int i = 0; i < 3; ++i) {
    const pdk_vec3 from = corners[i], to = corners[(i + 1) % 3], third = corners[(i + 2) % 3];
    const double across_x = (double)from.z - to.z, across_z = (double)to.x - from.x;
    const double reach = half_side * ((across_x < 0 ? -across_x : across_x) + (across_z < 0 ? -across_z : across_z));
    const double square = across_x * (x - from.x) + across_z * (z - from.z);
    const double apex = across_x * ((double)third.x - from.x) + across_z * ((double)third.z - from.z);
    if (square + reach < (apex < 0 ? apex : 0) || square - reach > (apex > 0 ? apex : 0)) return 0;
  }
  return 1;
}

/* Counts each cell's items into cell_ends, and lists them too if `filed` is there. Gives up, returning 0, past a
 * budget. */
static int file_items(builder* b) {
  const pdk_index* grid = &b->grid;
  const double side = 1.0 / grid->cells_per_unit[0];
  uint64_t visits_left = 64 * (uint64_t)b->count + 4096;
  uint64_t entries_left = 6 * (uint64_t)b->count + 1024;
  for (uint32_t i = 0; i < b->count; ++i) {
    const pdk_bounds* box = &b->items[i].bounds;
    const pdk_vec3* corners = pdk_triangle_at(b->scene, b->items[i].triangle)->corners;
    const uint32_t first_column =
        pdk_cell((box->min.x - b->margin - grid->origin[0]) * grid->cells_per_unit[0], grid->columns);
    const uint32_t last_column =
        pdk_cell((box->max.x + b->margin - grid->origin[0]) * grid->cells_per_unit[0], grid->columns);
    const uint32_t last_row =
        pdk_cell((box->max.z + b->margin - grid->origin[1]) * grid->cells_per_unit[0], grid->rows);
    for (uint32_t row = pdk_cell((box->min.z - b->margin - grid->origin[1]) * grid->cells_per_unit[0], grid->rows);
         row <= last_row; ++row) {
      for (uint32_t column = first_column; column <= last_column; ++column) {
        if (visits_left-- == 0) return 0;
        if (!touches_square(corners, grid->origin[0] + (column + 0.5) * side, grid->origin[1] + (row + 0.5) * side,
                            side / 2 + b->margin))
          continue;
        if (entries_left-- == 0) return 0;
        const uint32_t place = b->cell_ends[row * grid->columns + column]++;
        if (b->filed) b->filed[place] = i;
      }
    }
  }
  return 1;
}

/* Ground together and walls together, each from the bottom up, so that a ray can pass over whole blocks. */
static int compare_items(const void* first, const void* second) {
  const item* a = first;
  const item* b = second;
  if (a->tag != b->tag) return a->tag < b->tag ? -1 : 1;
  if (a->bounds.min.y != b->bounds.min.y) return a->bounds.min.y < b->bounds.min.y ? -1 : 1;
  return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

/* Whether the blocks of the tree and of the counted cells fit in a table. With one cell they do, as far as any can. */
static int blocks_fit(const builder* b) {
  const uint32_t cell_count = b->grid.columns * b->grid.rows;
  uint64_t blocks = b->leaf_count;
  for (uint32_t cell = 0; cell < cell_count; ++cell) blocks += (b->cell_ends[cell] + 3) / 4;
  return cell_count == 1 || blocks * sizeof(pdk_block) <= PDK_LARGEST_SECTION;
}

/* The cells are sized from the scene, since units differ a hundredfold between games: a few to a triangle, and fewer
 * if large triangles would be filed too often. */
static int make_grid(builder* b) {
  const float width = b->bounds.max.x - b->bounds.min.x + 2 * b->margin;
  const float depth = b->bounds.max.z - b->bounds.min.z + 2 * b->margin;
  float side = pdk_max((float)pdk_sqrt((double)width * depth / (6.0 * b->count + 1)), pdk_max(width, depth) / 4096);
  b->grid.version = PDK_INDEX_VERSION;
  b->grid.margin = b->margin;
  for (int i = 0; i < 4; ++i) b->grid.origin[i] = (i % 2 ? b->bounds.min.z : b->bounds.min.x) - b->margin;
  do {
    for (int i = 0; i < 4; ++i) b->grid.cells_per_unit[i] = 1 / side;
    b->grid.columns = 1 + pdk_cell(width / side, 4097);
    b->grid.rows = 1 + pdk_cell(depth / side, 4097);
    free(b->cell_ends);
    b->cell_ends = calloc((size_t)b->grid.columns * b->grid.rows, sizeof *b->cell_ends);
    if (!b->cell_ends) return 0;
    side *= 1.25f;
  } while (!file_items(b) || !blocks_fit(b));

  uint32_t total = 0;
  for (uint32_t cell = 0; cell < b->grid.columns * b->grid.rows; ++cell) {
    const uint32_t count = b->cell_ends[cell];
    b->cell_ends[cell] = total;
    total += count;
  }
  b->filed = malloc(((size_t)total + 1) * sizeof *b->filed);
  return b->filed && file_items(b);
}

static void put_in_block(const builder* b, const item* it, uint32_t index, uint32_t lane) {
  pdk_block* block = (pdk_block*)b->scene->tables[PDK_BLOCKS].owned + index;
  pdk_summary* summary = (pdk_summary*)b->scene->tables[PDK_SUMMARIES].owned + index;
  if (lane == 0) {
    memset(block, 0xFF, sizeof *block);
    memset(summary, 0xFF, sizeof *summary);
    summary->low_y = PDK_HUGE;
    summary->high_y = -PDK_HUGE;
    summary->tags = summary->reserved = 0;
  }
  const pdk_triangle* triangle = pdk_triangle_at(b->scene, it->triangle);
  for (int i = 0; i < 9; ++i) block->corners[i / 3][i % 3][lane] = pdk_part(triangle->corners[i % 3], i / 3);
  for (int axis = 0; axis < 3; ++axis) summary->normal[axis][lane] = pdk_part(triangle->normal, axis);
  summary->distance[lane] = pdk_dot(triangle->normal, triangle->corners[0]);
  block->triangles[lane] = it->triangle;
  summary->tags |= it->tag;
  summary->low_y = pdk_min(summary->low_y, it->bounds.min.y - b->margin);
  summary->high_y = pdk_max(summary->high_y, it->bounds.max.y + b->margin);
}

/* The item with only the heights that its plane has over a cell. */
static item within_cell(const builder* b, item it, uint32_t cell) {
  const pdk_triangle* triangle = pdk_triangle_at(b->scene, it.triangle);
  const pdk_vec3 normal = triangle->normal, corner = triangle->corners[0];
  if (pdk_abs(normal.y) < 0.5f) return it;
  const uint32_t column = cell % b->grid.columns, row = cell / b->grid.columns;
  const double side = 1.0 / b->grid.cells_per_unit[0];
  const double x = b->grid.origin[0] + (column + 0.5) * side, z = b->grid.origin[1] + (row + 0.5) * side;
  const double middle = corner.y - (normal.x * (x - corner.x) + normal.z * (z - corner.z)) / normal.y;
  const double rise = ((pdk_abs(normal.x) + pdk_abs(normal.z)) * side / 2 + 2 * b->margin) / pdk_abs(normal.y);
  it.bounds.min.y = pdk_max(it.bounds.min.y, (float)(middle - rise));
  it.bounds.max.y = pdk_min(it.bounds.max.y, (float)(middle + rise));
  return it;
}

static int measure_items(builder* b) {
  b->bounds = pdk_no_bounds();
  pdk_vec3 reach = pdk_v3(0, 0, 0);
  for (uint32_t i = 0; i < b->count; ++i) {
    item* it = &b->items[i];
    it->bounds = pdk_no_bounds();
    it->triangle = i;
    it->tag = pdk_verdict_of(b->scene, i)->tag;
    for (int corner = 0; corner < 3; ++corner) {
      const pdk_vec3 point = pdk_triangle_at(b->scene, i)->corners[corner];
      if (!(pdk_abs(point.x) + pdk_abs(point.y) + pdk_abs(point.z) < 1e19f)) return 0;
      reach = pdk_v3(pdk_max(reach.x, pdk_abs(point.x)), pdk_max(reach.y, pdk_abs(point.y)),
                     pdk_max(reach.z, pdk_abs(point.z)));
      pdk_enclose(&it->bounds, point, point);
    }
    pdk_enclose(&b->bounds, it->bounds.min, it->bounds.max);
  }
  if (b->count == 0) b->bounds.min = b->bounds.max = reach;
  b->margin = 2e-6f * (reach.x + reach.y + reach.z) + 1e-12f;
  return 1;
}

/* The grid's blocks come after the tree's. `tree_order` is the items as the tree left them. */
static int store(builder* b, const item* tree_order) {
  const uint32_t cell_count = b->grid.columns * b->grid.rows;
  uint32_t* cells = pdk_allocate_table(b->scene, PDK_CELLS, (size_t)cell_count + 1);
  if (!cells) return 0;
  cells[0] = b->leaf_count;
  for (uint32_t cell = 0; cell < cell_count; ++cell)
    cells[cell + 1] = cells[cell] + (b->cell_ends[cell] - (cell > 0 ? b->cell_ends[cell - 1] : 0) + 3) / 4;
  if (!pdk_allocate_table(b->scene, PDK_BLOCKS, cells[cell_count]) ||
      !pdk_allocate_table(b->scene, PDK_SUMMARIES, cells[cell_count]))
    return 0;
  pdk_branch* branches = pdk_allocate_table(b->scene, PDK_BRANCHES, b->branch_count);
  pdk_index* index = pdk_allocate_table(b->scene, PDK_INDEX, 1);
  if (!branches || !index) return 0;

  *index = b->grid;
  memcpy(branches, b->branches, b->branch_count * sizeof *branches);
  for (uint32_t leaf = 0; leaf < b->leaf_count; ++leaf) {
    for (uint32_t i = 0; i < b->leaves[leaf].count; ++i)
      put_in_block(b, &tree_order[b->leaves[leaf].first + i], leaf, i);
  }
  for (uint32_t cell = 0, first = 0; cell < cell_count; first = b->cell_ends[cell++]) {
    for (uint32_t i = 0; first + i < b->cell_ends[cell]; ++i) {
      const item part = within_cell(b, b->items[b->filed[first + i]], cell);
      put_in_block(b, &part, cells[cell] + i / 4, i % 4);
    }
  }
  return 1;
}

int pdk_build_index(pdk_scene* scene, pdk_error* error) {
  builder b;
  memset(&b, 0, sizeof b);
  b.scene = scene;
  b.count = pdk_count(scene, PDK_TRIANGLES);
  /* A branch has either four children or more than four triangles in leaves, so there are at most half as many. */
  const size_t room = (size_t)b.count + 1;
  item* tree_order = b.items = calloc(2 * room, sizeof(item));
  b.queue = calloc(room / 2 + 1, sizeof *b.queue);
  b.branches = calloc(room / 2 + 1, sizeof *b.branches);
  b.leaves = calloc(room, sizeof *b.leaves);
  const int allocated = b.items && b.queue && b.branches && b.leaves;
  const int finite = !allocated || measure_items(&b);
  int built = allocated && finite;
  if (built) {
    b.queue[0].count = b.count;
    b.branch_count = 1;
    for (uint32_t i = 0; i < b.branch_count; ++i) make_branch(&b, i);
    b.items = memcpy(tree_order + room, tree_order, room * sizeof(item));
    qsort(b.items, b.count, sizeof(item), compare_items);
    built = make_grid(&b) && store(&b, tree_order);
  }
  void* const scratch[] = {tree_order, b.queue, b.branches, b.leaves, b.cell_ends, b.filed};
  for (size_t i = 0; i < sizeof scratch / sizeof *scratch; ++i) free(scratch[i]);
  if (!finite) return pdk_fail(error, PDK_DAMAGED, "a collision triangle is not finite");
  return built || pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory for the collision index");
}
