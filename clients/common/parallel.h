/* Host loops that use all cores where the compiler has OpenMP. */
#pragma once

#ifdef _OPENMP
#define PRAGMA(text) _Pragma(#text)
/* Precedes a for loop. Work is a rough count of elements: small loops stay on one thread. */
#define PARALLEL_FOR(work) PRAGMA(omp parallel for schedule(guided) if ((work) > 1000000))
#else
#define PARALLEL_FOR(work)
#endif
