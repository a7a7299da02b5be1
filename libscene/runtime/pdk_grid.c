/* Builds the grid of the collision index: for each cell, the tree's blocks that reach into it, and how far. */
#include <stdlib.h>

#include "pdk_query.h"

/* For each triangle, at most. They set the size of the index. */
#define CELLS 4.0
#define ENTRIES 2.0
#define WIDEST_GRID 4000

typedef struct filer {
  const pdk_scene* scene;
  pdk_index grid;
  double side;
  uint32_t* ends;       /* Of each cell's entries so far. */
  uint32_t* last_links; /* Each cell's. */
  pdk_entry* entries;   /* NULL while they are only counted. */
  uint64_t count;
} filer;

/* Cutting a triangle four times leaves at most seven corners, and rounding may add to that. */
#define MOST_CORNERS 16
typedef struct polygon {
  double corners[MOST_CORNERS][3];
  int count;
} polygon;

/* The part where `sign` times that coordinate is at least `sign` times `limit`. */
static void cut_polygon(const polygon* whole, int axis, double limit, double sign, polygon* part) {
  part->count = 0;
  for (int i = 0; i < whole->count && part->count + 2 <= MOST_CORNERS; ++i) {
    const double *from = whole->corners[i], *to = whole->corners[i + 1 == whole->count ? 0 : i + 1];
    const double here = sign * (from[axis] - limit), there = sign * (to[axis] - limit);
    if (here >= 0) memcpy(part->corners[part->count++], from, sizeof *part->corners);
    if ((here >= 0) == (there >= 0)) continue;
    const double share = here / (here - there);
    for (int k = 0; k < 3; ++k) part->corners[part->count][k] = from[k] + (to[k] - from[k]) * share;
    ++part->count;
  }
}

/* The bounds of the part that lies in a row or a column of cells, which goes into `part`. */
static pdk_bounds cut_strip(const filer* f, const polygon* whole, int axis, uint32_t strip, double reach,
                            polygon* part) {
  const double start = f->grid.origin[axis] + strip * f->side;
  polygon half;
  cut_polygon(whole, axis, start - reach, 1, &half);
  cut_polygon(&half, axis, start + f->side + reach, -1, part);
  pdk_bounds box = pdk_no_bounds();
  for (int i = 0; i < part->count; ++i) {
    const pdk_vec3 corner = pdk_v3((float)part->corners[i][0], (float)part->corners[i][1], (float)part->corners[i][2]);
    pdk_enclose(&box, corner, corner);
  }
  return box;
}

static pdk_entry entry_of(const pdk_index* grid, const pdk_bounds* box, float margin, uint32_t link) {
  float low[4], high[4];
  f4_store(low, pdk_steps_of(grid, f4_sub(f4_from(box->min), f4_all(margin))));
  f4_store(high, pdk_steps_of(grid, f4_add(f4_from(box->max), f4_all(margin))));
  pdk_entry entry = {.link = link};
  for (size_t axis = 0; axis < 3; ++axis) {
    entry.steps[2 * axis] = (int16_t)pdk_whole_steps(low[axis]);
    entry.steps[2 * axis + 1] = (int16_t)~pdk_whole_steps(high[axis]);
  }
  return entry;
}

/* The rows or columns that the entry reaches. */
static pdk_range strips_of(const pdk_index* grid, const pdk_entry* entry, size_t axis) {
  const int low = entry->steps[2 * axis], high = ~entry->steps[2 * axis + 1];
  const uint32_t first = (uint32_t)(low < 0 ? 0 : low) >> grid->cell_shift,
                 all = axis == 0 ? grid->columns : grid->rows;
  const uint32_t end = high < 0 ? 0 : ((uint32_t)high >> grid->cell_shift) + 1, stop = end < all ? end : all;
  const pdk_range strips = {first, stop > first ? stop - first : 0};
  return strips;
}

/* Parts that have one link come one after another, and share an entry. */
static void file_triangle(filer* f, const pdk_triangle* triangle, uint32_t link) {
  const pdk_bounds box = pdk_bounds_of(triangle);
  const float margin = pdk_margin_of(&box);
  /* A query that is less than a step outside the grid counts as inside it. */
  const double reach = margin + 2.0 / f->grid.steps_per_unit[0];
  polygon whole, in_row, in_cell;
  whole.count = 3;
  for (int i = 0; i < 9; ++i) whole.corners[i / 3][i % 3] = pdk_part(triangle->corners[i / 3], i % 3);
  const pdk_entry all = entry_of(&f->grid, &box, margin, link);
  const pdk_range rows = strips_of(&f->grid, &all, 2);
  for (uint32_t row = rows.first; row < rows.first + rows.count; ++row) {
    const pdk_bounds row_box = cut_strip(f, &whole, 2, row, reach, &in_row);
    const pdk_entry across = entry_of(&f->grid, &row_box, margin, link);
    const pdk_range columns = strips_of(&f->grid, &across, 0);
    for (uint32_t column = columns.first; column < columns.first + columns.count; ++column) {
      const uint32_t cell = row * f->grid.columns + column;
      const int is_new = f->last_links[cell] != link;
      f->last_links[cell] = link;
      f->ends[cell] += (uint32_t)is_new;
      f->count += (uint32_t)is_new;
      if (!f->entries) continue;
      const pdk_bounds cell_box = cut_strip(f, &in_row, 0, column, reach, &in_cell);
      const pdk_entry part = entry_of(&f->grid, &cell_box, margin, link);
      pdk_entry* entry = &f->entries[f->ends[cell] - 1];
      if (is_new) *entry = part;
      for (int i = 0; i < 6; ++i) {
        if (part.steps[i] < entry->steps[i]) entry->steps[i] = part.steps[i];
      }
    }
  }
}

/* Gives up once there are more than `most` entries. Returns how many it has counted. */
static double file_blocks(filer* f, double most) {
  const uint32_t blocks = f->scene->tables[PDK_BLOCKS].count;
  memset(f->last_links, 0, (size_t)f->grid.columns * f->grid.rows * sizeof *f->last_links);
  f->count = 0;
  for (uint32_t i = 0; i < blocks; ++i) {
    const uint32_t* links = PDK_TABLE(pdk_block, f->scene, PDK_BLOCKS)[i].links;
    uint32_t done = 0;
    for (int first = 0; first < 4; ++first) {
      const uint32_t tag = links[first] >> PDK_TAG_SHIFT;
      for (int lane = first; lane < 4 && tag != 0 && !(done >> tag & 1); ++lane) {
        if (links[lane] >> PDK_TAG_SHIFT == tag)
          file_triangle(f, pdk_triangle_at(f->scene, links[lane] & PDK_PLACE), tag << PDK_TAG_SHIFT | i);
      }
      done |= 1u << tag;
    }
    if ((double)f->count > most) break;
  }
  return (double)f->count;
}

static int compare_floats(const void* a, const void* b) {
  return (*(const float*)a > *(const float*)b) - (*(const float*)a < *(const float*)b);
}

/* Where nearly all the triangles are, and as far again on each side. */
static pdk_bounds neighbourhood_of(const pdk_scene* scene) {
  enum { SAMPLES = 256, LEFT_OUT = 6 };
  const uint32_t count = pdk_count(scene, PDK_TRIANGLES), taken = count < SAMPLES ? count : SAMPLES;
  float low[3], high[3], widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    float places[SAMPLES];
    for (uint32_t i = 0; i < taken; ++i)
      places[i] = pdk_part(pdk_triangle_at(scene, (uint32_t)((uint64_t)i * count / taken))->corners[i % 3], axis);
    qsort(places, taken, sizeof *places, compare_floats);
    low[axis] = places[LEFT_OUT * taken / SAMPLES];
    high[axis] = places[taken - 1 - LEFT_OUT * taken / SAMPLES];
    widest = pdk_max(widest, high[axis] - low[axis]);
  }
  const pdk_bounds box = {{low[0] - widest, low[1] - widest, low[2] - widest},
                          {high[0] + widest, high[1] + widest, high[2] + widest}};
  return box;
}

/* What the grid covers. A few huge or distant triangles must not stretch it; outside it, queries take the tree. */
static pdk_bounds region_of(const pdk_scene* scene, float* margin) {
  pdk_bounds region = pdk_no_bounds();
  const pdk_bounds around = pdk_count(scene, PDK_TRIANGLES) > 0 ? neighbourhood_of(scene) : region;
  *margin = 0;
  for (uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
    const pdk_bounds box = pdk_bounds_of(pdk_triangle_at(scene, i));
    *margin = pdk_max(*margin, pdk_margin_of(&box));
    if ((f4_at_most(f4_from(around.min), f4_from(box.min)) & f4_at_most(f4_from(box.max), f4_from(around.max))) == 15)
      pdk_enclose(&region, box.min, box.max);
  }
  if (region.min.x > region.max.x) region.min = region.max = pdk_v3(0, 0, 0);
  const float room = 4 * pdk_margin_of(&region);
  region.min = pdk_sub(region.min, pdk_v3(room, room, room));
  region.max = pdk_sub(region.max, pdk_v3(-room, -room, -room));
  return region;
}

static void lay_out(filer* f, const pdk_bounds* region, double side) {
  const pdk_vec3 size = pdk_sub(region->max, region->min);
  pdk_index* grid = &f->grid;
  grid->columns = 1 + (uint32_t)(size.x / side);
  grid->rows = 1 + (uint32_t)(size.z / side);
  for (grid->cell_shift = 14;
       (grid->columns > grid->rows ? grid->columns : grid->rows) << grid->cell_shift > PDK_LAST_STEP;)
    --grid->cell_shift;
  f4_store(grid->origin, f4_from(region->min));
  grid->steps_per_unit[0] = grid->steps_per_unit[2] = (float)((1u << grid->cell_shift) / side);
  grid->steps_per_unit[1] = PDK_LAST_STEP / size.y;
  f->side = (1u << grid->cell_shift) / (double)grid->steps_per_unit[0];
}

/* The cells are sized from the scene, since units differ a hundredfold between games: a few to a triangle, and fewer if
 * large triangles would be filed too often. */
int pdk_build_grid(pdk_scene* scene) {
  filer f = {.scene = scene, .grid = {.version = PDK_INDEX_VERSION}};
  const pdk_bounds region = region_of(scene, &f.grid.margin);
  const pdk_vec3 size = pdk_sub(region.max, region.min);
  const double triangles = pdk_count(scene, PDK_TRIANGLES), most = ENTRIES * triangles + 256;
  const double finest = pdk_sqrt((double)size.x * size.z / (CELLS * triangles + 1)),
               least = pdk_max(size.x, size.z) / WIDEST_GRID;
  lay_out(&f, &region, finest > least ? finest : least);
  f.ends = calloc(2 * (size_t)f.grid.columns * f.grid.rows, sizeof *f.ends);
  if (!f.ends) return 0;
  f.last_links = f.ends + (size_t)f.grid.columns * f.grid.rows;
  while (file_blocks(&f, most) > most) {
    lay_out(&f, &region, f.side * 1.2);
    memset(f.ends, 0, (size_t)f.grid.columns * f.grid.rows * sizeof *f.ends);
  }

  const uint32_t cell_count = f.grid.columns * f.grid.rows;
  uint32_t* cells = pdk_allocate_table(scene, PDK_CELLS, (size_t)cell_count + 1);
  pdk_index* index = pdk_allocate_table(scene, PDK_INDEX, 1);
  f.entries = pdk_allocate_table(scene, PDK_ENTRIES, (size_t)f.count);
  const int has_room = cells && index && f.entries;
  if (has_room) {
    for (uint32_t cell = 0; cell < cell_count; ++cell) {
      cells[cell + 1] = cells[cell] + f.ends[cell];
      f.ends[cell] = cells[cell];
    }
    *index = f.grid;
    file_blocks(&f, most);
  }
  free(f.ends);
  return has_room;
}
