/* Edge lists, as SNAP publishes them. Like the calls of io.h, this one needs no device. */
#ifndef ROCSPX_EDGES_H
#define ROCSPX_EDGES_H

#include <rocspx/io.h>

typedef struct rocspx_edges_options {
  size_t struct_size;
  rocspx_type value_type;  /* F32 or F64 (the default) */
  rocspx_type offset_type; /* by default the narrowest that fits */
  rocspx_type index_type;  /* by default the narrowest that fits */
  int32_t base;            /* of the result: 0 or 1 */
  int32_t symmetrize;      /* not zero: add each edge's reverse, unless the file has it too */
  int32_t pattern;         /* not zero: read only the two vertices, and give no values */
} rocspx_edges_options;

/* Reads a plain or gzip file of lines "from to" or "from to weight" as square CSR in host memory.
 * Set matrix->struct_size first, and pass the result to rocspx_mtx_release.
 *
 * Blanks, commas or semicolons separate the fields, and further fields are ignored. A line that
 * starts with # or % is a comment, and one line of headings may come first.
 *
 * The file's vertex k is the matrix's row k, counted from 0, and its largest is the last. Rows are
 * sorted, a repeated edge stays repeated, and an edge with no weight weighs 1. */
ROCSPX_API rocspx_status rocspx_edges_read(const char *path, const rocspx_edges_options *options,
                                           rocspx_matrix_desc *matrix);

#endif
