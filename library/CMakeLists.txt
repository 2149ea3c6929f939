find_package(ZLIB REQUIRED)

file(GLOB c_sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS src/*/*.hip ${ROCSPX_PLATFORM_DIR}/*.hip)

add_library(rocspx SHARED ${c_sources})
add_library(roc::rocspx ALIAS rocspx)
target_include_directories(rocspx PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE src)
rocspx_add_kernels(rocspx ${kernel_sources})
target_link_libraries(rocspx PRIVATE rocspx_warnings ZLIB::ZLIB m)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
target_link_options(rocspx PRIVATE LINKER:--version-script=${exports})
set_target_properties(rocspx PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} C_VISIBILITY_PRESET hidden
                      LINK_DEPENDS ${exports})

if(ROCSPX_FUZZ)
  file(GLOB reader_sources src/io/*.c)
  set_source_files_properties(${reader_sources} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
