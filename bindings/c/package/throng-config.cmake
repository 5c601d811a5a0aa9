# Gives throng::throng, the shared library, and throng::static.
if(TARGET throng::throng)
    return()
endif()
get_filename_component(_throng_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(throng::throng SHARED IMPORTED)
set_target_properties(throng::throng PROPERTIES
    IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.so.1"
    IMPORTED_SONAME libthrong.so.1
    INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include")

add_library(throng::static STATIC IMPORTED)
set_target_properties(throng::static PROPERTIES
    IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include"
    INTERFACE_LINK_LIBRARIES "stdc++;pthread;m;dl")

unset(_throng_prefix)
