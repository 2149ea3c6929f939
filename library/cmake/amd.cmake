# hipcc is the C++ compiler: CMake's own HIP language does not find Debian's packages.
if(NOT CMAKE_CXX_COMPILER)
  if(NOT ROCSPX_HIPCC)
    message(FATAL_ERROR "The amd platform needs hipcc; install ROCm or set ROCM_PATH")
  endif()
  set(CMAKE_CXX_COMPILER ${ROCSPX_HIPCC})
endif()

if(NOT GPU_TARGETS AND AMDGPU_TARGETS)
  set(GPU_TARGETS ${AMDGPU_TARGETS})
elseif(NOT GPU_TARGETS AND EXISTS /dev/kfd)
  find_program(ROCSPX_AGENT_ENUMERATOR rocm_agent_enumerator HINTS ENV ROCM_PATH PATHS /opt/rocm
               PATH_SUFFIXES bin)
  execute_process(COMMAND ${ROCSPX_AGENT_ENUMERATOR} OUTPUT_VARIABLE agents ERROR_QUIET)
  string(REGEX MATCHALL "gfx[1-9][0-9a-f]+" GPU_TARGETS "${agents}")
  list(REMOVE_DUPLICATES GPU_TARGETS)
endif()
if(NOT GPU_TARGETS)
  set(GPU_TARGETS gfx90a gfx1030)
endif()
set(GPU_TARGETS "${GPU_TARGETS}" CACHE STRING "The AMD GPUs to build for")
set(AMDGPU_TARGETS "${GPU_TARGETS}")
message(STATUS "rocspx: kernels for ${GPU_TARGETS}")

# Unless it is told a target, hipcc looks for a card at every call, even to link.
list(GET GPU_TARGETS 0 first_target)
string(APPEND CMAKE_CXX_FLAGS " --offload-arch=${first_target} -Wno-unused-command-line-argument")
set(ENV{HCC_AMDGPU_TARGET} ${first_target})
enable_language(CXX)
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "The amd platform needs a HIP compiler; pass -DCMAKE_CXX_COMPILER=hipcc")
endif()

list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)
find_package(hip REQUIRED CONFIG)
find_package(rocprim REQUIRED CONFIG)
target_link_libraries(rocspx_platform INTERFACE hip::device roc::rocprim)
# Without this a floating atomic is a compare-and-swap loop, even where the hardware has one.
target_compile_options(rocspx_platform INTERFACE -munsafe-fp-atomics -fno-fast-math)
set(ROCSPX_KERNEL_LANGUAGE CXX)
set(ROCSPX_RUNTIME_LIBRARIES hip::host)

# hipcc would compile plain C++ files too for every GPU.
set(ROCSPX_HOST_CXX_OPTIONS "SHELL:-x c++")
