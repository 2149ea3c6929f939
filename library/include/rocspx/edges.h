/* Edge lists, as graph tools and spreadsheets write them. Like the calls of io.h, this one needs no
 * device. */
#ifndef ROCSPX_EDGES_H
#define ROCSPX_EDGES_H

#include <rocspx/io.h>

/* The most headings of a file, and the highest column that can be named by number. */
#define ROCSPX_EDGES_MAX_COLUMNS 1024

/* The name of each row, in host memory. Whole numbers come first, shorter before longer, and
 * otherwise the names are in the order of their bytes. */
typedef struct rocspx_vertex_names {
  int64_t count;
  const char *const *names;
} rocspx_vertex_names;

/* Frees the names, and zeroes the struct, which may be null. */
ROCSPX_API void rocspx_vertex_names_release(rocspx_vertex_names *names);

typedef struct rocspx_edges_options {
  size_t struct_size;
  rocspx_type value_type;  /* F32 or F64 (the default) */
  rocspx_type offset_type; /* by default the narrowest that fits */
  rocspx_type index_type;  /* by default the narrowest that fits */
  int32_t base;            /* of the result: 0 or 1 */
  int32_t symmetrize;      /* not zero: add each edge's reverse, unless the file has it too */
  int32_t pattern;         /* not zero: read only the two vertices, and give no values */
  /* Each is a heading, in any letter case, or a column's number from 1, such as "3". The weight may
   * also be a key of NetworkX's dicts. Name both vertices or neither. If they are named and the
   * weight is not, every edge weighs 1. */
  const char *source_column;
  const char *target_column;
  const char *weight_column;
  /* Not null: renumber the vertices. Each may then be any text, only those that occur get a row,
   * and their names are stored here. */
  rocspx_vertex_names *names;
} rocspx_edges_options;

/* Reads a plain or gzip file of lines "from to" or "from to weight" as square CSR in host memory.
 * Set matrix->struct_size first, and pass the result to rocspx_mtx_release.
 *
 * Blanks, tabs, commas, semicolons or bars separate the fields, and further fields are ignored. A
 * line that starts with # or % is a comment. If the file has headings, they say which columns to
 * read; where they leave doubt the call fails, and the options must name the columns.
 *
 * Without options->names, the file's vertex k is the matrix's row k, counted from 0, and its
 * largest is the last. Rows are sorted, a repeated edge stays repeated, and an edge with no weight
 * weighs 1. */
ROCSPX_API rocspx_status rocspx_edges_read(const char *path, const rocspx_edges_options *options,
                                           rocspx_matrix_desc *matrix);

#endif
