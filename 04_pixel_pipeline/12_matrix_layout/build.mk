# Eigen is compiled once, here, and not at each check of the student's file.
matrix_layout.sim_objects = $(call host_objects,04_pixel_pipeline/12_matrix_layout/checker/products.cpp)
matrix_layout.gpu_objects = $(matrix_layout.sim_objects)
