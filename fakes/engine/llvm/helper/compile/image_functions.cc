// The built-in functions for images, which call the engine.

#include <bit>
#include <cstddef>
#include <map>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {
namespace {

// 0 for a type that the simulator does not have.
uint16_t ImageTypeIn(const std::string& signature) {
  static const std::map<std::string, uint16_t> kTypes = {
      {"1d", CL_MEM_OBJECT_IMAGE1D},
      {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"2d", CL_MEM_OBJECT_IMAGE2D},
      {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"2d_depth", CL_MEM_OBJECT_IMAGE2D},
      {"2d_array_depth", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"3d", CL_MEM_OBJECT_IMAGE3D}};
  for (const auto& [shape, type] : kTypes) {
    for (const char* const access : {"_ro", "_wo", "_rw"}) {
      if (signature.find("ocl_image" + shape + access) != std::string::npos) return type;
    }
  }
  return 0;
}

std::string DefineImageQuery(const Builtin& builtin) {
  static const std::map<std::string, size_t> kFacts = {
      {"get_image_width", 0},
      {"get_image_height", 4},
      {"get_image_depth", 8},
      {"get_image_dim", 0},
      {"get_image_channel_data_type", offsetof(ImageFacts, data_type)},
      {"get_image_channel_order", offsetof(ImageFacts, order)},
      {"get_image_array_size", offsetof(ImageFacts, array_size)}};
  if (!kFacts.contains(builtin.name)) return "";
  return "declare ptr @clrig_image_facts(i64) readnone nounwind willreturn\n" +
         builtin.Define("\"clrig-trusted\"", Fill(R"(
  %image = ptrtoint $t0 %a0 to i64
  %facts = call ptr @clrig_image_facts(i64 %image)
  %at = getelementptr i8, ptr %facts, i64 $offset
  %fact = load $result, ptr %at, align 4, !invariant.load !0
  ret $result %fact)",
                                                  {{"offset", kFacts.at(builtin.name)}}));
}

std::string DefineImageAccess(const Builtin& builtin, uint16_t image_type) {
  using Color = ImageFunction::Color;
  static const std::map<std::string, Color> kColors = {
      {"read_imagef", Color::kFloat}, {"read_imagei", Color::kInt},
      {"read_imageui", Color::kUint}, {"write_imagef", Color::kFloat},
      {"write_imagei", Color::kInt},  {"write_imageui", Color::kUint},
      {"read_imageh", Color::kFloat}, {"write_imageh", Color::kFloat}};
  if (!kColors.contains(builtin.name)) return "";
  const bool reads = builtin.name.starts_with("read");
  const bool has_sampler = builtin.signature.find("ocl_sampler") != std::string::npos;
  const size_t coordinates = has_sampler ? 2 : 1;
  Type coordinate_type = builtin.parameters.at(coordinates);
  const bool is_depth = builtin.signature.find("_depth_") != std::string::npos;
  const bool has_halves = builtin.name.ends_with('h');
  Type color_type = reads ? builtin.result : builtin.parameters.at(2);
  const ImageFunction function{image_type, is_depth ? Color::kDepth : kColors.at(builtin.name),
                               KindOf(LaneOf(coordinate_type)) == TypeKind::kFloat};
  std::string body = R"(
  %clrig-coordinates = alloca <4 x i32>
  %clrig-color = alloca <4 x i32>
  store <4 x i32> zeroinitializer, ptr %clrig-coordinates
  store $type %a$index, ptr %clrig-coordinates
  %image = ptrtoint $t0 %a0 to i64)";
  body += has_sampler ? "\n%sampler = ptrtoint $t1 %a1 to i64" : "\n%sampler = add i64 -1, 0";
  body += reads ? R"(
  %undefined = call i64 @clrig_read_image(i32 0, i64 %image, i32 $function, i64 %sampler,
                              ptr %clrig-coordinates, ptr %clrig-color)
  %lanes = load $lanes, ptr %clrig-color
  %color = $narrow $lanes %lanes to $result
  ret $result %color)"
                : R"(
  %lanes = $widen $t2 %a2 to $lanes
  store $lanes %lanes, ptr %clrig-color
  call void @clrig_write_image(i32 0, i64 %image, i32 $function, ptr %clrig-coordinates,
                               ptr %clrig-color, i64 0)
  ret void)";
  return "declare i64 @clrig_read_image(i32, i64, i32, i64, ptr, ptr) nounwind \"clrig-site\"\n"
         "declare void @clrig_write_image(i32, i64, i32, ptr, ptr, i64) nounwind \"clrig-site\"\n" +
         builtin.Define("alwaysinline",
                        Fill(body, {{"type", TextOf(coordinate_type)},
                                    {"index", coordinates},
                                    {"lanes", has_halves ? "<4 x float>" : TextOf(color_type)},
                                    {"widen", has_halves ? "fpext" : "bitcast"},
                                    {"narrow", has_halves ? "fptrunc" : "bitcast"},
                                    {"function", std::bit_cast<uint32_t>(function)}}));
}

}  // namespace

std::string DefineImageFunction(const Builtin& builtin) {
  if (builtin.name == "__translate_sampler_initializer")
    return builtin.Define("\"clrig-trusted\"", "%s = inttoptr i32 %a0 to $result\nret $result %s");
  const uint16_t image_type = ImageTypeIn(builtin.signature);
  return image_type == 0 ? "" : DefineImageQuery(builtin) + DefineImageAccess(builtin, image_type);
}

}  // namespace clrig::internal::helper
