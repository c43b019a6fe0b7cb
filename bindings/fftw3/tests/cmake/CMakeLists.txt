cmake_minimum_required(VERSION 3.16)
project(client CXX)

find_package(FFTW3 4 CONFIG QUIET)
if(FFTW3_FOUND)
  message(FATAL_ERROR "It was taken for a later FFTW")
endif()
find_package(FFTW3 3.3.8 CONFIG REQUIRED)
find_package(FFTW3f CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)

add_executable(eigen eigen.cpp)
target_link_libraries(eigen FFTW3::fftw3_threads FFTW3::fftw3 FFTW3::fftw3f Eigen3::Eigen)
