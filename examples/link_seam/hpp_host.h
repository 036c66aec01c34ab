// A host that uses Khronos' opencl.hpp and knows nothing of clrig.

#ifndef CLRIG_EXAMPLES_LINK_SEAM_HPP_HOST_H_
#define CLRIG_EXAMPLES_LINK_SEAM_HPP_HOST_H_

#include <vector>

// Multiplies the values by `factor` on the default device. Throws std::exception if OpenCL fails.
std::vector<float> Scale(std::vector<float> values, float factor);

#endif  // CLRIG_EXAMPLES_LINK_SEAM_HPP_HOST_H_
