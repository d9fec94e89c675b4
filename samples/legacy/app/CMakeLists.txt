add_executable(fall main.cpp)
target_link_libraries(fall physics)
