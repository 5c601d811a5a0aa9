# Builds the example against an installed throng: as C on the shared library, and as C++ on the
# static one.
cmake_minimum_required(VERSION 3.16)
project(crowd C CXX)
find_package(throng 0.1 REQUIRED)
add_compile_options(-Wall -Wextra -Werror -pedantic)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)

add_executable(crowd crowd.c)
set_target_properties(crowd PROPERTIES C_STANDARD 99)
target_link_libraries(crowd PRIVATE throng::throng)

configure_file(crowd.c crowd.cpp COPYONLY)
add_executable(crowd-cpp ${CMAKE_CURRENT_BINARY_DIR}/crowd.cpp)
set_target_properties(crowd-cpp PROPERTIES CXX_STANDARD 11)
target_link_libraries(crowd-cpp PRIVATE throng::static)
