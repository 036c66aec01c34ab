// What depends on the devices of a context: several unlike ones, and limits that POCL's lacks.

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr size_t kMiB = 1 << 20;
constexpr Xyz kOnePixel = {1, 1, 1};

class Devices : public SimulatedTest {
 protected:
  cl_command_queue QueueOn(size_t index) {
    return Own(cl->clCreateCommandQueue(context, devices.at(index), 0, &error));
  }
  cl_int Touch(cl_command_queue on, cl_mem buffer) {
    return cl->clEnqueueFillBuffer(on, buffer, "", 1, 0, 1, NO_EVENTS);
  }
  cl_int Paint(cl_command_queue on, cl_mem image) {
    const cl_uint4 black = {};
    return cl->clEnqueueFillImage(on, image, &black, Xyz{}, kOnePixel, NO_EVENTS);
  }
};

TEST_F(Devices, AreFoundByTypeInOrder) {
  Simulate({Profile::BuiltIn("fpga"), Profile(), Profile::BuiltIn("cpu"), Profile()});
  const auto context_of = [&](cl_device_type type) {
    return Own(cl->clCreateContextFromType(nullptr, type, nullptr, nullptr, &error));
  };
  ExpectList(context_of(CL_DEVICE_TYPE_DEFAULT), CL_CONTEXT_DEVICES, {devices[0]});
  ExpectList(context_of(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR), CL_CONTEXT_DEVICES,
             {devices[0], devices[2]});
  cl_device_id found[2] = {};
  cl_uint count = 0;
  Ok(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, found, &count));
  EXPECT_TRUE(count == 2 && found[0] == devices[1] && found[1] == nullptr);

  context = context_of(CL_DEVICE_TYPE_GPU);
  ExpectList(context, CL_CONTEXT_DEVICES, {devices[1], devices[3]});
  cl_program program = FromSource(kScaleSource);
  Expect(CL_INVALID_DEVICE, cl->clCreateCommandQueue(context, devices[2], 0, &error));
  Expect(CL_INVALID_DEVICE, cl->clBuildProgram(program, 1, &devices[2], "", nullptr, nullptr));
  Expect(CL_INVALID_DEVICE,
         cl->clLinkProgram(context, 1, &devices[2], "", 1, &program, nullptr, nullptr, &error));
  Expect(CL_INVALID_DEVICE, Ask({program, devices[2]}, CL_PROGRAM_BUILD_STATUS));
}

TEST_F(Devices, ShareBuffersAndPrograms) {
  Simulate({Profile(), Profile::BuiltIn("cpu")});
  cl_mem values = BufferOfInts({1, 2});
  cl_kernel kernel = Scale(values, values, 3);
  cl_command_queue other = QueueOn(1);
  cl_event& moved = EventSlot();
  Ok(cl->clEnqueueNDRangeKernel(other, kernel, 1, nullptr, Xyz{2}, nullptr, NO_EVENTS));
  Ok(cl->clEnqueueMarker(other, &moved));
  Ok(cl->clFlush(other));
  Ok(cl->clEnqueueMigrateMemObjects(queue, 1, &values, 0, 1, &moved, nullptr));
  Ok(Launch(kernel, 1));
  EXPECT_EQ(ReadInts(values), (Ints{9, 6}));
  ExpectInfo<size_t>({kernel, devices[1]}, CL_KERNEL_WORK_GROUP_SIZE, 4096);
  Expect(CL_INVALID_DEVICE, Ask(kernel, CL_KERNEL_WORK_GROUP_SIZE));
}

TEST_F(Devices, RunOnlyWhatWasBuiltForThemOrTheirParent) {
  Simulate({Profile(), Profile()});
  const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  Ok(cl->clCreateSubDevices(device, one_unit, 1, &devices.emplace_back(), nullptr));
  Adopt(devices[2]);
  context = NewContext();
  cl_program program = FromSource(kScaleSource);
  Ok(cl->clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  ExpectInfo<cl_build_status>({program, devices[1]}, CL_PROGRAM_BUILD_STATUS, CL_BUILD_NONE);
  ExpectInfo<cl_build_status>({program, devices[2]}, CL_PROGRAM_BUILD_STATUS, CL_BUILD_SUCCESS);
  const auto sizes = Info<Xyz>(program, CL_PROGRAM_BINARY_SIZES);
  EXPECT_TRUE(sizes.x > 0 && sizes.y == 0 && sizes.z == sizes.x);

  cl_mem values = BufferOfInts({2});
  cl_kernel kernel = NewKernel(program, "scale");
  SetArguments(kernel, values, values, 3);
  queue = QueueOn(1);
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, Launch(kernel, 1));
  queue = QueueOn(2);
  Ok(Launch(kernel, 1));
  EXPECT_EQ(ReadInts(values), Ints{6});
}

TEST_F(Devices, LinkWhatWasCompiledForTheirParent) {
  Simulate({Profile()});
  const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  Ok(cl->clCreateSubDevices(device, one_unit, 1, &devices.emplace_back(), nullptr));
  Adopt(devices[1]);
  context = NewContext();
  cl_program part = FromSource(kScaleSource);
  Ok(cl->clCompileProgram(part, 1, &device, "", 0, nullptr, nullptr, nullptr, nullptr));
  cl_program program =
      Own(cl->clLinkProgram(context, 1, &devices[1], "", 1, &part, nullptr, nullptr, &error));
  ExpectInfo<cl_uint>({program, devices[1]}, CL_PROGRAM_BINARY_TYPE,
                      CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

TEST_F(Devices, JudgeEachBinaryByItself) {
  Simulate({Profile(), Profile()}).simulator().DefineBinary("good");
  const unsigned char* binaries[] = {reinterpret_cast<const unsigned char*>("good"),
                                     reinterpret_cast<const unsigned char*>("bad!")};
  Ints statuses(2, kUnknown);
  Expect(CL_INVALID_BINARY, cl->clCreateProgramWithBinary(context, 2, devices.data(), Xyz{4, 4},
                                                          binaries, statuses.data(), &error));
  EXPECT_EQ(statuses, (Ints{CL_SUCCESS, CL_INVALID_BINARY}));
  cl_program program = Own(
      cl->clCreateProgramWithBinary(context, 1, &devices[1], Xyz{4}, binaries, nullptr, &error));
  ExpectList(program, CL_PROGRAM_DEVICES, {devices[1]});
  Expect(CL_INVALID_DEVICE, cl->clBuildProgram(program, 1, &device, "", nullptr, nullptr));
}

TEST_F(Devices, RefuseMemoryThatOnlyAnotherCanUse) {
  Simulate({Profile(), Profile::BuiltIn("embedded"), Profile::BuiltIn("fpga")});
  cl_command_queue small = QueueOn(1);
  cl_command_queue imageless = QueueOn(2);
  cl_mem part = SubBuffer(NewBuffer(128), 64, 64);
  Ok(Touch(small, part));
  Expect(CL_MISALIGNED_SUB_BUFFER_OFFSET, Touch(queue, part));
  cl_mem wide = NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {4096, 1}));
  cl_mem red = NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {1, 1}), 0, nullptr, {CL_R, CL_FLOAT});
  Ok(Paint(queue, wide));
  Ok(Paint(queue, red));
  Expect(CL_INVALID_IMAGE_SIZE, Paint(small, wide));
  Expect(CL_IMAGE_FORMAT_NOT_SUPPORTED, Paint(small, red));
  Expect(CL_INVALID_OPERATION, Paint(imageless, red));

  cl_program program = FromSource(kScaleSource);
  Ok(cl->clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = NewKernel(program, "scale");
  SetArguments(kernel, part, part, 1);
  Expect(CL_MISALIGNED_SUB_BUFFER_OFFSET, Launch(kernel, 1));

  // A migration has none of these errors.
  Ok(cl->clFinish(queue));
  Ok(cl->clFinish(small));
  const cl_mem all[] = {part, wide, red};
  Ok(cl->clEnqueueMigrateMemObjects(imageless, 3, all, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
  Ok(cl->clFinish(imageless));
}

TEST_F(Devices, RefuseABufferOverTheirOwnLimitOnAllocations) {
  Simulate({Profile(), Profile().With<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(kMiB)});
  cl_mem buffer = NewBuffer(kMiB + 1);
  Ok(Touch(queue, buffer));
  Ok(cl->clFinish(queue));
  Expect(CL_MEM_OBJECT_ALLOCATION_FAILURE, Touch(QueueOn(1), buffer));
  EXPECT_EQ(cl->clSVMAlloc(context, 0, kMiB + 1, 0), nullptr);
}

TEST_F(Devices, RunOutOfMemoryUntilSomeIsReleased) {
  Simulate({Profile().With<CL_DEVICE_GLOBAL_MEM_SIZE>(kMiB)});
  cl_mem hog = NewBuffer(kMiB);
  Ok(Touch(queue, hog));
  const cl_image_desc desc = Describe(CL_MEM_OBJECT_IMAGE1D, kOnePixel);
  Expect(CL_MEM_OBJECT_ALLOCATION_FAILURE, cl->clCreateBuffer(context, 0, 1, nullptr, &error));
  Expect(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         cl->clCreateImage(context, 0, &kRgba8, &desc, nullptr, &error));
  EXPECT_EQ(cl->clSVMAlloc(context, 0, 1, 0), nullptr);
  Release(SubBuffer(hog, 0, kMiB));
  Release(hog);
  NewBuffer(kMiB);
}

TEST_F(Devices, RunOutOfMemoryAtFirstUseIfThereAreSeveral) {
  const Profile small = Profile().With<CL_DEVICE_GLOBAL_MEM_SIZE>(kMiB);
  Simulate({small, small});
  cl_command_queue other = QueueOn(1);
  cl_mem first = NewBuffer(kMiB);
  cl_mem second = NewBuffer(kMiB);
  Ok(Touch(queue, first));
  Expect(CL_MEM_OBJECT_ALLOCATION_FAILURE, Touch(queue, second));
  Expect(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         cl->clEnqueueMigrateMemObjects(queue, 1, &second, 0, NO_EVENTS));
  // The host has room, whichever queue takes the buffer there.
  Ok(cl->clEnqueueMigrateMemObjects(queue, 1, &second, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
  Ok(cl->clFinish(queue));
  Ok(cl->clEnqueueMigrateMemObjects(other, 1, &first, 0, NO_EVENTS));
  Ok(cl->clFinish(other));
  Ok(Touch(queue, second));
}

TEST_F(Devices, HaveLimitsOnRangesAndArguments) {
  struct Large {
    cl_int values[300];
  };
  Rig& rig = Simulate({Profile().With<CL_DEVICE_MAX_WORK_ITEM_SIZES>({256, 256, 4})});
  cl_kernel kernel = Scale(nullptr, nullptr, 0);
  Expect(
      CL_INVALID_WORK_ITEM_SIZE,
      cl->clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, Xyz{1, 1, 8}, Xyz{1, 1, 8}, NO_EVENTS));
  Expect(
      CL_INVALID_GLOBAL_WORK_SIZE,
      cl->clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, Xyz{SIZE_MAX, 2}, nullptr, NO_EVENTS));

  rig.DefineKernel("large", [](Large) {});
  kernel = NewKernel(
      Build("typedef struct { int values[300]; } Large; kernel void large(Large a) {}"), "large");
  SetArguments(kernel, Large{});
  Expect(CL_OUT_OF_RESOURCES, Launch(kernel, 1));
}

TEST_F(Devices, AllowUnevenGroupsOnlyInNewerLanguages) {
  Simulate({Profile().With<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>(CL_TRUE)});
  cl_mem values = BufferOfInts({1, 2, 3});
  const auto launch_with = [&](const char* options) {
    cl_kernel kernel = NewKernel(Build(kScaleSource, options), "scale");
    SetArguments(kernel, values, values, 2);
    return cl->clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, Xyz{3}, Xyz{2}, NO_EVENTS);
  };
  Expect(CL_INVALID_WORK_GROUP_SIZE, launch_with(""));
  Expect(CL_INVALID_WORK_GROUP_SIZE, launch_with("-cl-std=CL3.0 -cl-uniform-work-group-size"));
  Ok(launch_with("-cl-std=CL3.0"));
  EXPECT_EQ(ReadInts(values), (Ints{2, 4, 6}));
}

TEST_F(Devices, ListNoFormatsForWriting3dImagesWithoutTheExtension) {
  Simulate({Profile().WithoutExtension("cl_khr_3d_image_writes")});
  for (const cl_mem_flags flags :
       {0, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE}) {
    EXPECT_TRUE(SupportedFormats(flags, CL_MEM_OBJECT_IMAGE3D).empty()) << flags;
    EXPECT_FALSE(SupportedFormats(flags, CL_MEM_OBJECT_IMAGE2D_ARRAY).empty()) << flags;
  }
  EXPECT_FALSE(SupportedFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D).empty());
  // Commands can still write one.
  Ok(Paint(queue, NewImage(Describe(CL_MEM_OBJECT_IMAGE3D, {2, 2, 2}))));
}

TEST_F(Devices, RefuseTheCallsOfFeaturesThatTheyLack) {
  Simulate({Profile::BuiltIn("fpga")
                .WithoutExtension("cl_ext_migrate_memobject")
                .With<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>(CL_QUEUE_PROFILING_ENABLE)});
  constexpr cl_int kAbsent = CL_INVALID_OPERATION;
  const cl_image_desc desc = Describe(CL_MEM_OBJECT_IMAGE2D, kOnePixel);
  EXPECT_TRUE(SupportedFormats(CL_MEM_READ_ONLY, desc.image_type).empty());
  Expect(kAbsent, cl->clCreateImage(context, 0, &kRgba8, &desc, nullptr, &error));
  Expect(kAbsent, cl->clCreateImage2D(context, 0, &kRgba8, 2, 2, 0, nullptr, &error));
  Expect(kAbsent, cl->clCreateImage3D(context, 0, &kRgba8, 2, 2, 2, 0, 0, nullptr, &error));
  Expect(kAbsent, cl->clCreateSamplerWithProperties(context, nullptr, &error));
  Expect(kAbsent,
         cl->clCreateSampler(context, CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error));

  cl_int value = 0;
  void* pointer = &value;
  const void* constant = &value;
  cl_kernel kernel = Scale(nullptr, nullptr, 0);
  EXPECT_EQ(cl->clSVMAlloc(context, 0, 4, 0), nullptr);
  Expect(kAbsent, cl->clEnqueueSVMFree(queue, 1, &pointer, nullptr, nullptr, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueSVMMemcpy(queue, CL_TRUE, pointer, "abc", 4, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueSVMMemFill(queue, pointer, "", 1, 4, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, pointer, 4, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueSVMUnmap(queue, pointer, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueSVMMigrateMem(queue, 1, &constant, nullptr, 0, NO_EVENTS));
  Expect(kAbsent, cl->clSetKernelArgSVMPointer(kernel, 0, pointer));
  Expect(kAbsent, cl->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr));

  cl_program program = FromSource(kScaleSource);
  Expect(CL_COMPILER_NOT_AVAILABLE, cl->clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  Expect(CL_COMPILER_NOT_AVAILABLE,
         cl->clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  Expect(CL_LINKER_NOT_AVAILABLE,
         cl->clLinkProgram(context, 0, nullptr, "", 1, &program, nullptr, nullptr, &error));

  cl_mem buffer = NewBuffer(4);
  const cl_device_partition_property singles[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  Expect(CL_INVALID_VALUE, cl->clCreateSubDevices(device, singles, 0, nullptr, nullptr));
  Expect(CL_INVALID_QUEUE_PROPERTIES,
         cl->clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error));
  Expect(kAbsent, cl->clEnqueueNativeKernel(
                      queue, [](void*) {}, nullptr, 0, 0, nullptr, nullptr, NO_EVENTS));
  Expect(kAbsent, cl->clEnqueueMigrateMemObjectEXT(queue, 1, &buffer, 0, NO_EVENTS));
  Expect(kAbsent, cl->clRetainDeviceEXT(device));
  Expect(CL_INVALID_VALUE, Ask(device, CL_DEVICE_PARTITION_TYPES_EXT));
  EXPECT_EQ(cl->clGetExtensionFunctionAddressForPlatform(platform, "clRetainDeviceEXT"), nullptr);
}

}  // namespace
}  // namespace clrig::contract
