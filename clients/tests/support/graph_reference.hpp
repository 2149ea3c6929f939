// Graph operations on the host, written straight from their definitions.
#pragma once

#include "support/graphs.hpp"

// The mask is empty if there is none. The options' own mask is not read.
Terms reference_collect(const HostGraph &graph, rocspx_type type, const Terms &u,
                        const rocspx_vxm_options &options, const Numbers &mask = {});

// Of ANY it gives the first term.
Terms reference_reduce(rocspx_type type, const Terms &terms, rocspx_binary_op add);

Numbers reference_levels(const HostGraph &graph, int64_t source);

// By Dijkstra's method, with each sum rounded or saturated to the type.
Numbers reference_distances(const HostGraph &graph, int64_t source, rocspx_type type);
