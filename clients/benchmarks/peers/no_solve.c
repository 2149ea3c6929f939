/* For builds without a vendor's BLAS. */
#include "peers/solve_peers.h"

const solve_peer solve_peers[] = {{NULL, NULL, NULL, NULL}};
