# The targets for the files in playchart_include_dir and playchart_library_dir, whether just built or installed.
set(playchart_static "${playchart_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}playchart_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(playchart_shared "${playchart_library_dir}/libplaychart_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(playchart_import "")

# What Rust's standard library needs.
if(WIN32)
    set(playchart_system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
    set(playchart_shared "${playchart_library_dir}/playchart_c.dll")
    set(playchart_import "${playchart_shared}.lib")
    if(MINGW)
        set(playchart_import "${playchart_library_dir}/libplaychart_c.dll.a")
    endif()
elseif(APPLE OR ANDROID)
    set(playchart_system_libraries ${CMAKE_DL_LIBS} m)
else()
    set(playchart_system_libraries pthread dl m)
endif()
set(playchart_libraries "${playchart_static}" "${playchart_shared}" ${playchart_import})

add_library(playchart::static STATIC IMPORTED ${playchart_scope})
set_target_properties(playchart::static PROPERTIES
    IMPORTED_LOCATION "${playchart_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${playchart_include_dir}"
    INTERFACE_LINK_LIBRARIES "${playchart_system_libraries}")

add_library(playchart::shared SHARED IMPORTED ${playchart_scope})
set_target_properties(playchart::shared PROPERTIES
    IMPORTED_LOCATION "${playchart_shared}"
    IMPORTED_IMPLIB "${playchart_import}"
    INTERFACE_COMPILE_DEFINITIONS PC_SHARED
    INTERFACE_INCLUDE_DIRECTORIES "${playchart_include_dir}")
