# The variables and targets of FFTW's package, for the library of the `fourier` workspace.
set(@PACKAGE@_CONFIG_FILE "${CMAKE_CURRENT_LIST_FILE}")
set(@PACKAGE@_LIBRARIES @LIBRARY@)
get_filename_component(@PACKAGE@_LIBRARY_DIRS "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
get_filename_component(@PACKAGE@_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)

# The main library has the functions for threads too.
foreach(fourier_suffix "" @COMPANIONS@)
  if(NOT TARGET FFTW3::@LIBRARY@${fourier_suffix})
    add_library(FFTW3::@LIBRARY@${fourier_suffix} SHARED IMPORTED)
    set_target_properties(FFTW3::@LIBRARY@${fourier_suffix} PROPERTIES
      IMPORTED_LOCATION "${@PACKAGE@_LIBRARY_DIRS}/lib@LIBRARY@.so.3"
      IMPORTED_SONAME lib@LIBRARY@.so.3
      INTERFACE_INCLUDE_DIRECTORIES "${@PACKAGE@_INCLUDE_DIRS}")
  endif()
endforeach()
