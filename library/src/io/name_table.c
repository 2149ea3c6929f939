#include "io/name_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/types.h"

enum { FIRST_SLOTS = 1024 };

/* All zero if it is free. */
typedef struct name_slot {
  size_t end; /* of the name's text, after its terminator */
  uint32_t hash;
  int32_t number;
} name_slot;

/* FNV-1a, with its halves folded together. */
static uint32_t hash_name(const char *name) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (; *name != '\0'; name++)
    hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001b3);
  return (uint32_t)(hash ^ hash >> 32);
}

/* The name's slot, or the free one where it belongs. */
static name_slot *find_slot(const name_table *table, const char *name, uint32_t hash) {
  const size_t bytes = strlen(name) + 1;
  for (int64_t place = hash;; place++) {
    name_slot *slot = &table->slots[place & (table->slot_count - 1)];
    if (slot->end == 0)
      return slot;
    if (slot->hash != hash || slot->end < bytes)
      continue;
    const size_t start = slot->end - bytes;
    if ((start == 0 || table->text[start - 1] == '\0') && strcmp(table->text + start, name) == 0)
      return slot;
  }
}

int64_t name_table_find(const name_table *table, const char *name) {
  const name_slot *slot = table->count > 0 ? find_slot(table, name, hash_name(name)) : NULL;
  return slot != NULL && slot->end != 0 ? slot->number : NO_NAME;
}

static rocspx_status grow_slots(name_table *table) {
  const int64_t count = max_int64(2 * table->slot_count, FIRST_SLOTS);
  name_slot *slots = calloc((size_t)count, sizeof *slots);
  REQUIRE_ALLOCATED(slots, (size_t)count * sizeof *slots);
  for (int64_t old = 0; old < table->slot_count; old++) {
    if (table->slots[old].end == 0)
      continue;
    int64_t place = table->slots[old].hash;
    while (slots[place & (count - 1)].end != 0)
      place++;
    slots[place & (count - 1)] = table->slots[old];
  }
  free(table->slots);
  table->slots = slots;
  table->slot_count = count;
  return ROCSPX_OK;
}

static rocspx_status append_text(name_table *table, const char *name) {
  const size_t bytes = strlen(name) + 1;
  if (table->length + bytes > table->capacity) {
    const size_t capacity = 2 * (table->length + bytes);
    char *grown = realloc(table->text, capacity);
    REQUIRE_ALLOCATED(grown, capacity);
    table->text = grown;
    table->capacity = capacity;
  }
  memcpy(table->text + table->length, name, bytes);
  table->length += bytes;
  return ROCSPX_OK;
}

rocspx_status name_table_add(name_table *table, const char *name, int64_t *number) {
  if (2 * table->count >= table->slot_count)
    TRY(grow_slots(table));
  const uint32_t hash = hash_name(name);
  name_slot *slot = find_slot(table, name, hash);
  if (slot->end == 0) {
    REQUIRE(table->count < ROCSPX_FILE_MAX_ROWS, ROCSPX_TOO_LARGE,
            "the file names more than %" PRId64 " vertices", table->count);
    TRY(append_text(table, name));
    *slot = (name_slot){table->length, hash, (int32_t)table->count++};
  }
  *number = slot->number;
  return ROCSPX_OK;
}

static size_t count_digits(const char *name) {
  return strspn(name, "0123456789");
}

/* Of a whole number; and for other text more than any number has. */
static size_t number_length(const char *name) {
  const size_t digits = count_digits(name);
  return name[digits] == '\0' ? digits : SIZE_MAX;
}

static int compare_names(const void *first, const void *second) {
  const char *a = *(const char *const *)first;
  const char *b = *(const char *const *)second;
  const size_t a_length = number_length(a);
  const size_t b_length = number_length(b);
  return a_length != b_length ? (a_length > b_length) - (a_length < b_length) : strcmp(a, b);
}

/* pandas writes 7.0 for 7 in a column that has a gap, which would make two vertices of one. */
static rocspx_status refuse_two_spellings(const name_table *table, const char *path) {
  for (const char *name = table->text; name < table->text + table->length;
       name += strlen(name) + 1) {
    char whole[32];
    const size_t digits = count_digits(name);
    if (digits == 0 || digits >= sizeof whole || strcmp(name + digits, ".0") != 0)
      continue;
    snprintf(whole, sizeof whole, "%.*s", (int)digits, name);
    REQUIRE(name_table_find(table, whole) == NO_NAME, ROCSPX_INVALID_FILE,
            "%s: both %s and %s name a vertex; write them alike", path, whole, name);
  }
  return ROCSPX_OK;
}

static rocspx_status renumber_edges(const name_table *table, const char *const *sorted,
                                    entry_list *edges) {
  int32_t *places = malloc((size_t)table->count * sizeof *places);
  REQUIRE_ALLOCATED(places, (size_t)table->count * sizeof *places);
  for (int32_t place = 0; place < table->count; place++)
    places[name_table_find(table, sorted[place])] = place;
  for (int64_t index = 0; index < edges->count; index++) {
    const file_entry edge = entry_list_get(edges, index);
    entry_list_set(edges, index,
                   (file_entry){places[edge.row], places[edge.column], edge.real, edge.imag});
  }
  free(places);
  return ROCSPX_OK;
}

/* The pointers and then the text are one allocation. */
rocspx_status name_table_sort(const name_table *table, const char *path, entry_list *edges,
                              rocspx_vertex_names *sorted) {
  TRY(refuse_two_spellings(table, path));
  const size_t bytes = (size_t)table->count * sizeof(char *) + table->length;
  const char **names = malloc(bytes);
  REQUIRE_ALLOCATED(names, bytes);
  *sorted = (rocspx_vertex_names){table->count, names};
  const char *name = memcpy(names + table->count, table->text, table->length);
  for (int64_t number = 0; number < table->count; number++, name += strlen(name) + 1)
    names[number] = name;
  qsort(names, (size_t)table->count, sizeof *names, compare_names);
  return renumber_edges(table, names, edges);
}

void name_table_release(name_table *table) {
  free(table->text);
  free(table->slots);
}

void rocspx_vertex_names_release(rocspx_vertex_names *names) {
  if (names == NULL)
    return;
  free((void *)names->names);
  *names = (rocspx_vertex_names){0};
}
