/* For builds without a vendor's product of sparse matrices. */
#include "peers/spgemm_peers.h"

const spgemm_peer spgemm_peers[] = {{0}};
