// Runs OpenCV's operations on Mat and on UMat, and prints "OPERATION: OUTCOME" for each.
//
// Where OpenCL fails OpenCV falls back to the CPU without a word, so a right result passes only if
// it was last written on the device.

#include <functional>
#include <iostream>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

namespace {

using In = cv::InputArray;
using Out = cv::InputOutputArray;

struct Operation {
  std::string name;
  int type;
  double tolerance;
  std::function<void(In, In, Out)> apply;
};

std::vector<Operation> Operations() {
  return {
      {"add", CV_8UC3, 0, [](In a, In b, Out out) { cv::add(a, b, out); }},
      {"multiply", CV_64FC1, 1e-9, [](In a, In b, Out out) { cv::multiply(a, b, out); }},
      {"compare", CV_16SC1, 0, [](In a, In b, Out out) { cv::compare(a, b, out, cv::CMP_LT); }},
      {"magnitude", CV_32FC1, 1e-3, [](In a, In b, Out out) { cv::magnitude(a, b, out); }},
      {"gemm", CV_32FC1, 4,
       [](In a, In b, Out out) { cv::gemm(a, b, 1, {}, 0, out, cv::GEMM_2_T); }},
      {"copyTo", CV_8UC1, 0, [](In a, In, Out out) { a.copyTo(out); }},
      {"transpose", CV_8UC4, 0, [](In a, In, Out out) { cv::transpose(a, out); }},
      {"flip", CV_8UC1, 0, [](In a, In, Out out) { cv::flip(a, out, -1); }},
      {"reduce", CV_32FC1, 0.1, [](In a, In, Out out) { cv::reduce(a, out, 1, cv::REDUCE_SUM); }},
      {"normalize", CV_32FC1, 1e-5,
       [](In a, In, Out out) { cv::normalize(a, out, 0, 1, cv::NORM_MINMAX); }},
      {"dft", CV_32FC2, 4, [](In a, In, Out out) { cv::dft(a, out); }},
      {"cvtColor", CV_8UC3, 1, [](In a, In, Out out) { cv::cvtColor(a, out, cv::COLOR_BGR2GRAY); }},
      {"threshold", CV_8UC1, 0,
       [](In a, In, Out out) { cv::threshold(a, out, 99, 255, cv::THRESH_BINARY); }},
      {"resize", CV_8UC4, 1, [](In a, In, Out out) { cv::resize(a, out, {}, 1.5, 1.5); }},
      {"GaussianBlur", CV_32FC1, 1e-2,
       [](In a, In, Out out) { cv::GaussianBlur(a, out, {5, 5}, 1.5); }},
      {"Sobel", CV_8UC1, 1e-2, [](In a, In, Out out) { cv::Sobel(a, out, CV_32F, 1, 0); }},
      {"medianBlur", CV_8UC1, 0, [](In a, In, Out out) { cv::medianBlur(a, out, 3); }},
      {"erode", CV_8UC1, 0, [](In a, In, Out out) { cv::erode(a, out, cv::Mat()); }},
      {"equalizeHist", CV_8UC1, 1, [](In a, In, Out out) { cv::equalizeHist(a, out); }},
      {"integral", CV_8UC1, 0, [](In a, In, Out out) { cv::integral(a, out); }},
  };
}

std::string Try(const Operation& operation) {
  cv::Mat a(96, 160, operation.type);
  cv::Mat b(a.size(), a.type());
  cv::randu(a, cv::Scalar::all(0), cv::Scalar::all(255));
  cv::randu(b, cv::Scalar::all(0), cv::Scalar::all(255));
  cv::Mat expected;
  operation.apply(a, b, expected);

  // One input is uploaded, and the other lends its host memory.
  cv::UMat uploaded;
  a.copyTo(uploaded);
  cv::UMat result;
  operation.apply(uploaded, b.getUMat(cv::ACCESS_READ), result);
  if (!result.u->hostCopyObsolete()) return "ran on the CPU";
  const double error = cv::norm(expected, result.getMat(cv::ACCESS_READ), cv::NORM_INF);
  return error <= operation.tolerance ? "passed" : "off by " + std::to_string(error);
}

}  // namespace

int main() {
  if (!cv::ocl::useOpenCL()) {
    std::cerr << "OpenCV found no OpenCL device\n";
    return 1;
  }
  for (const Operation& operation : Operations())
    std::cout << operation.name << ": " << Try(operation) << '\n';
}
