/* For builds without a vendor's triangular solves. */
#include "peers/triangular_peers.h"

const triangular_peer triangular_peers[] = {{0}};
