#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "clrig/fakes/sim/profile/snapshot.h"
#include "tests/fakes/sim/profile/refusal.h"

namespace clrig::test {
namespace {

using Notes = std::vector<std::string>;

constexpr const char* kPlain = ".clinfo.txt";
constexpr const char* kRaw = ".clinfo-raw.txt";
constexpr const char* kJson = ".clinfo.json";

std::string Sample(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream("testdata/devices/" + name).rdbuf();
  return text.str();
}

std::string H100(const std::string& form = kPlain) { return Sample("nvidia-h100" + form); }

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string Utf16(const std::string& ascii, bool little) {
  std::string wide;
  for (const char c : ascii) wide += little ? std::string{c, '\0'} : std::string{'\0', c};
  return wide;
}

Profile LoadText(const std::string& text, const std::string& name = "f",
                 const std::string& choice = "") {
  std::ofstream(testing::TempDir() + name, std::ios::binary) << text;
  return Profile::Load(testing::TempDir() + name + choice);
}

// Without the folder.
std::string RefusalOf(const std::string& text, const std::string& name = "f",
                      const std::string& choice = "") {
  return Replaced(Refusal([&] { return LoadText(text, name, choice); }), testing::TempDir(), "");
}

// Describe() without the profile's name and notes.
std::string Answers(const Profile& profile) {
  const std::string text = profile.Describe();
  return text.substr(0, text.find("note: ")).substr(text.find('\n'));
}

class EveryForm : public testing::TestWithParam<std::string> {};

TEST_P(EveryForm, GivesTheBuiltInH100) {
  const Profile loaded = Profile::Load("testdata/devices/nvidia-h100" + GetParam());
  EXPECT_EQ(Answers(loaded), Answers(Profile::BuiltIn("nvidia-h100")));
  // So nothing agrees by being a default.
  ASSERT_EQ(loaded.notes().size(), 1);
  EXPECT_TRUE(loaded.notes()[0].starts_with("dropped cl_nv_compiler_options, "));
}

TEST_P(EveryForm, IsReadHoweverItWasSaved) {
  const std::string text = H100(GetParam());
  const std::string windows = Replaced(text + "\n", "\n", "\r\n");
  const std::pair<const char*, std::string> savings[] = {
      {"CRLF", windows},
      {"BOM", "\xEF\xBB\xBF" + text},
      {"UTF-16LE", "\xFF\xFE" + Utf16(windows, true)},
      {"UTF-16BE", "\xFE\xFF" + Utf16(text, false)},
      {"prompts", "[me@box {main}]$ clinfo\nlibfoo.so: no such file\n" + text + "\n[me@box]$ "},
      {"indented in a fence", "```\n    " + Replaced(text + "\n", "\n", "\n    ") + "```\n"},
      {"no-break spaces", Replaced(text, "  ", "\xC2\xA0 ")},
  };
  for (const auto& [how, saved] : savings) {
    EXPECT_EQ(Answers(LoadText(saved)), Answers(Profile::BuiltIn("nvidia-h100"))) << how;
  }
}

TEST_P(EveryForm, MasksWhatIsNotServedAndSaysSo) {
  const Profile pocl = Profile::Load("testdata/devices/pocl" + GetParam() + "#2");
  EXPECT_EQ(Answers(pocl), Answers(Profile::Load("testdata/devices/pocl.clinfo.json#PTHREAD")));
  EXPECT_EQ(pocl.Get<CL_PLATFORM_VENDOR>(), "The pocl project");
  EXPECT_EQ(pocl.Get<CL_DEVICE_PARTITION_PROPERTIES>().size(), 2);
  EXPECT_EQ(pocl.Get<CL_DRIVER_VERSION>(), "3.1+debian+clrig.1");
  EXPECT_FALSE(pocl.zero_copy());
  EXPECT_EQ(pocl.notes(),
            (Notes{"changed CL_DEVICE_BUILT_IN_KERNELS: clrig has no built-in kernels",
                   "changed CL_DEVICE_SVM_CAPABILITIES: clrig has only coarse-grained SVM",
                   "dropped cl_khr_command_buffer, cl_khr_spir: not served by clrig"}));
}

TEST_P(EveryForm, TakesAFailedQueryFromStrictAndSaysSo) {
  const std::string failure = "<printDeviceInfo:1: get X : error -30>";
  const Profile profile = LoadText(Replaced(H100(GetParam()), "85017493504",
                                            GetParam() == kJson ? '"' + failure + '"' : failure));
  EXPECT_EQ(profile.Get<CL_DEVICE_GLOBAL_MEM_SIZE>(), Profile().Get<CL_DEVICE_GLOBAL_MEM_SIZE>());
  EXPECT_TRUE(profile.notes().at(0).starts_with(
      "took CL_DEVICE_GLOBAL_MEM_SIZE from strict: the file has \"" + failure));
}

TEST_P(EveryForm, IsRefusedWhereverItIsCut) {
  const std::string text = H100(GetParam());
  const size_t extensions =
      text.find(GetParam() == kPlain ? "Device Extensions" : "CL_DEVICE_EXTENSIONS");
  for (size_t size = 0; size < extensions; size += 397)
    EXPECT_TRUE(RefusalOf(text.substr(0, size)).starts_with("f:")) << size;
}

TEST_P(EveryForm, GivesTheWidthOfAWarpOrAWavefront) {
  const bool is_plain = GetParam() == kPlain;
  const std::string warp = is_plain ? "Warp size (NV)" : "CL_DEVICE_WARP_SIZE_NV";
  const std::string wavefront =
      is_plain ? "Wavefront width (AMD)" : "CL_DEVICE_WAVEFRONT_WIDTH_AMD";
  const std::string text = H100(GetParam());
  const std::string unknown_vendor = Replaced(text, GetParam() == kJson ? "4318" : "0x10de", "7");
  EXPECT_EQ(LoadText(unknown_vendor).lockstep_width(), 32);

  std::string wider = Replaced(unknown_vendor, warp, wavefront);
  const size_t at = wider.find("32", wider.find(wavefront));
  EXPECT_EQ(LoadText(wider.replace(at, 2, "64")).lockstep_width(), 64);
  EXPECT_EQ(LoadText(wider.replace(at, 2, "48")).lockstep_width(), 0);

  // Without that line, the preferred multiple counts only for a vendor that is known for it.
  EXPECT_EQ(LoadText(Replaced(text, warp, "Other")).lockstep_width(), 32);
  EXPECT_EQ(LoadText(Replaced(unknown_vendor, warp, "Other")).lockstep_width(), 0);
  EXPECT_EQ(Profile::Load("testdata/devices/pocl" + GetParam()).lockstep_width(), 0);
}

INSTANTIATE_TEST_SUITE_P(Clinfo, EveryForm, testing::Values(kPlain, kRaw, kJson));

// As clinfo prints two platforms: both descriptions, then the devices of each.
std::string TwoPlatforms() {
  const std::string pocl = Sample("pocl.clinfo.txt");
  const std::string h100 = H100();
  const auto devices_at = [](const std::string& text) { return text.find("\n\n"); };
  const std::string pocl_body = pocl.substr(0, pocl.find("NULL platform"));
  return pocl.substr(0, devices_at(pocl)) + "\n" +
         h100.substr(0, devices_at(h100)).substr(h100.find('\n')) +
         pocl_body.substr(devices_at(pocl)) + h100.substr(devices_at(h100));
}

TEST(Clinfo, GivesEachDeviceItsOwnPlatform) {
  EXPECT_EQ(Answers(LoadText(TwoPlatforms(), "f", "#3")), Answers(Profile::BuiltIn("nvidia-h100")));
  EXPECT_EQ(Answers(LoadText(TwoPlatforms(), "f", "#1")),
            Answers(Profile::Load("testdata/devices/pocl.clinfo.txt")));
}

TEST(Clinfo, PrefersADeviceThatIsNoCpuAndSaysSo) {
  for (const std::string& text : {TwoPlatforms(), Sample("pocl.clinfo.txt") + H100()}) {
    const Profile profile = LoadText(text);
    EXPECT_EQ(Answers(profile), Answers(Profile::BuiltIn("nvidia-h100")));
    EXPECT_TRUE(profile.notes().at(0).starts_with("chose #3 of #1 \"basic-"));
  }
}

TEST(Clinfo, RefusesAChoiceThatIsNotOneDevice) {
  EXPECT_EQ(RefusalOf(H100(), "f", "#0"), "f: \"#0\" is none of #1 \"NVIDIA H100 80GB HBM3\"");
  EXPECT_TRUE(
      RefusalOf(TwoPlatforms(), "f", "#xeon").starts_with("f: \"#xeon\" is more than one of #1 "));
  EXPECT_EQ(LoadText(H100(), "f#2").Get<CL_DEVICE_MAX_COMPUTE_UNITS>(), 132);
}

TEST(Clinfo, ReadsJsonThatAnotherToolRewrote) {
  const std::string reordered =
      Replaced(H100(kJson), R"({ "platforms")", R"({"icd_loader": {}, "platforms")");
  const Profile profile = LoadText(Replaced(reordered, R"("NVIDIA CUDA")", "null"));
  EXPECT_EQ(profile.Get<CL_DEVICE_MAX_COMPUTE_UNITS>(), 132);
  EXPECT_EQ(profile.notes().at(0), "took CL_PLATFORM_NAME from the defaults: not in the file");
}

TEST(Clinfo, TellsTheDimensionsOfImagesApart) {
  const Profile profile =
      LoadText(Replaced(Replaced(H100(), "32768x32768", "11x22"), "16384x16384x16384", "33x44x55"));
  EXPECT_EQ(profile.Get<CL_DEVICE_IMAGE2D_MAX_WIDTH>(), 11);
  EXPECT_EQ(profile.Get<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(), 22);
  EXPECT_EQ(profile.Get<CL_DEVICE_IMAGE3D_MAX_WIDTH>(), 33);
  EXPECT_EQ(profile.Get<CL_DEVICE_IMAGE3D_MAX_DEPTH>(), 55);
}

TEST(Clinfo, JoinsAWrappedListOfExtensions) {
  for (const char* wrapped : {" cl_khr_fp\n64 ", "\ncl_khr_fp64\n", " \n    cl_khr_fp64 "}) {
    EXPECT_EQ(Answers(LoadText(
                  Replaced(H100(), "atomics cl_khr_fp64 ", std::string("atomics") + wrapped))),
              Answers(Profile::BuiltIn("nvidia-h100")));
  }
}

TEST(Clinfo, RefusesALimitThatItWouldMisread) {
  EXPECT_EQ(RefusalOf(Replaced(H100(), "49152 (48KiB)", "48 KiB")),
            "f:153: CL_DEVICE_LOCAL_MEM_SIZE cannot be \"48 KiB\": clinfo prints no such value");
  EXPECT_EQ(RefusalOf(Replaced(H100(kJson), "4096,", "4095,")),
            "f: CL_DEVICE_MEM_BASE_ADDR_ALIGN cannot be \"4095\": it must be a power of two");
  EXPECT_EQ(RefusalOf(H100().substr(0, H100().find("Device Extensions"))),
            "f: the device has no CL_DEVICE_EXTENSIONS; save the whole of clinfo's output");
}

TEST(Clinfo, ReadsAnOlderDeviceWithNoLocalMemory) {
  const Profile profile = LoadText(R"(
    [X/0] CL_DEVICE_NAME old
    [X/0] CL_DEVICE_VERSION OpenCL 1.2 Acme
    [X/0] CL_DEVICE_TYPE CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CUSTOM
    [X/0] CL_DEVICE_MAX_COMPUTE_UNITS 0
    [X/0] CL_DEVICE_PARTITION_PROPERTIES CL_DEVICE_PARTITION_EQUALLY | BY_NAMES
    [X/0] CL_DEVICE_MAX_WORK_ITEM_SIZES 8 4 2
    [X/0] CL_DEVICE_MAX_WORK_GROUP_SIZE 8
    [X/0] CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE 4
    [X/0] CL_DEVICE_ADDRESS_BITS 32
    [X/0] CL_DEVICE_GLOBAL_MEM_SIZE 4096
    [X/0] CL_DEVICE_MAX_MEM_ALLOC_SIZE 8192
    [X/0] CL_DEVICE_MEM_BASE_ADDR_ALIGN 1024
    [X/0] CL_DEVICE_IMAGE_SUPPORT CL_FALSE
    [X/0] CL_DEVICE_LOCAL_MEM_TYPE CL_NONE
    [X/0] CL_DEVICE_QUEUE_PROPERTIES CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
    [X/0] CL_DEVICE_EXTENSIONS)");
  EXPECT_EQ(profile.Get<CL_DEVICE_VERSION>(), "OpenCL 1.2 Acme");
  EXPECT_EQ(profile.Get<CL_DEVICE_TYPE>(), CL_DEVICE_TYPE_CUSTOM);
  EXPECT_EQ(profile.Get<CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(), 4);
  EXPECT_EQ(profile.Get<CL_DEVICE_LOCAL_MEM_SIZE>(), 0);
  EXPECT_EQ(profile.Get<CL_DEVICE_SVM_CAPABILITIES>(), 0);
  EXPECT_EQ(profile.Get<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>(), 3);
  for (const char* note :
       {"took CL_DEVICE_MAX_COMPUTE_UNITS from strict: the file has \"0\"",
        "dropped \"BY_NAMES\" from CL_DEVICE_PARTITION_PROPERTIES",
        "from the defaults: not in the file",
        "changed CL_DEVICE_ADDRESS_BITS: kernels run on the host",
        "changed CL_DEVICE_MAX_MEM_ALLOC_SIZE: it cannot exceed CL_DEVICE_GLOBAL_MEM_SIZE"}) {
    EXPECT_NE(profile.Describe().find(note), std::string::npos) << note;
  }
}

std::string H100OfVersion(const std::string& platform, const std::string& device) {
  return Replaced(Replaced(H100(), "OpenCL 3.0 CUDA 13", "OpenCL " + platform + " CUDA 13"),
                  "OpenCL 3.0 CUDA\n", "OpenCL " + device + " CUDA\n");
}

std::string VersionsOf(const Profile& profile) {
  return profile.Get<CL_PLATFORM_VERSION>() + ", " + profile.Get<CL_DEVICE_VERSION>() + ", " +
         profile.Get<CL_DEVICE_OPENCL_C_VERSION>();
}

TEST(Clinfo, KeepsOpenClC2AndWhatItRequires) {
  for (const auto& [before, after] :
       {std::pair{"OpenCL C 1.2", "OpenCL C 2.0"}, {"0x402000 (1.2.0)", "0x800000 (2.0.0)"}}) {
    const Profile profile = LoadText(internal::Replaced(H100(), before, after));
    EXPECT_EQ(profile.Get<CL_DEVICE_OPENCL_C_VERSION>(), "OpenCL C 2.0 clrig");
    EXPECT_EQ(profile.Get<CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT>(), CL_TRUE);
    EXPECT_NE(profile.Describe().find("note: kept OpenCL C 2.0, of which clrig lacks pipes"),
              std::string::npos);
  }
}

TEST(Clinfo, AddsItsMarkToTheDriversVersionOnce) {
  const Profile profile = LoadText(internal::Replaced(H100(), "580.178.04", "1.0+clrig.1"));
  EXPECT_EQ(profile.Get<CL_DRIVER_VERSION>(), "1.0+clrig.1");
}

TEST(Clinfo, KeepsTheVersions) {
  const Profile old = LoadText(H100OfVersion("2.1", "1.1"));
  EXPECT_EQ(VersionsOf(old), "OpenCL 2.1 CUDA 13.0.100, OpenCL 1.1 CUDA, OpenCL C 1.1 clrig");
  EXPECT_EQ(VersionsOf(old.WithoutVendor()),
            "OpenCL 2.1 clrig, OpenCL 1.1 clrig, OpenCL C 1.1 clrig");
  EXPECT_EQ(old.Get<CL_DEVICE_SVM_CAPABILITIES>(), 0);
  EXPECT_EQ(old.Describe().find("\nCL_DEVICE_NUMERIC_VERSION"), std::string::npos);

  const Profile second = LoadText(H100OfVersion("2.0", "2.0"));
  EXPECT_EQ(VersionsOf(second), "OpenCL 2.0 CUDA 13.0.100, OpenCL 2.0 CUDA, OpenCL C 1.2 clrig");

  EXPECT_EQ(VersionsOf(LoadText(H100OfVersion("3.1", "3.1"))), VersionsOf(LoadText(H100())));
}

TEST(Clinfo, TakesAnFpgaThatSays10For12) {
  const std::string card = H100OfVersion("1.0", "1.0");
  EXPECT_EQ(LoadText(card).Get<CL_DEVICE_VERSION>(), "OpenCL 1.0 CUDA");
  EXPECT_EQ(VersionsOf(LoadText(Replaced(card, "  GPU\n", "  Accelerator\n"))),
            "OpenCL 1.2 CUDA 13.0.100, OpenCL 1.2 CUDA, OpenCL C 1.2 clrig");
}

TEST(Override, SetsTheVersions) {
  const auto versions = [](const std::string& text) {
    return VersionsOf(LoadText(text, "f.toml"));
  };
  EXPECT_EQ(versions("base = 'nvidia-h100'\ndevice.version = 'OpenCL 1.2'"),
            "OpenCL 1.2 CUDA 13.0.100, OpenCL 1.2, OpenCL C 1.2 clrig");
  EXPECT_EQ(versions("platform.version = 'OpenCL 1.1 A'"),
            "OpenCL 1.1 A, OpenCL 1.1 clrig, OpenCL C 1.1 clrig");
  EXPECT_EQ(versions("platform.version = 'OpenCL 2.1 A'\ndevice.version = 'OpenCL 1.2 B'"),
            "OpenCL 2.1 A, OpenCL 1.2 B, OpenCL C 1.2 clrig");
  EXPECT_EQ(RefusalOf("platform.version = 'OpenCL 1.2'\ndevice.version = 'OpenCL 2.0'", "f.toml"),
            "f.toml:2: device.version cannot be \"OpenCL 2.0\": a device cannot be newer than its "
            "platform");
  EXPECT_EQ(RefusalOf("device.version = '1.2'", "f.toml"),
            "f.toml:1: device.version cannot be \"1.2\": clrig has \"OpenCL 1.0\", 1.1, 1.2, 2.0, "
            "2.1, 2.2 and 3.0");
  EXPECT_EQ(
      LoadText("base = 'opencl-1.2'\ndevice.svm_capabilities = 'CL_DEVICE_SVM_COARSE_GRAIN_BUFFER'",
               "f.toml")
          .notes()
          .at(0),
      "no host sees device.svm_capabilities: CL_DEVICE_SVM_CAPABILITIES needs OpenCL 2.0, and the "
      "device has 1.2");
}

TEST(Clinfo, ReadsAmdsProgramOfThatName) {
  const std::string device =
      "  Device Type:\t\t CL_DEVICE_TYPE_GPU\n  Vendor ID:\t\t 1002h\n  Max compute units:\t 12\n"
      "    Max work items[0]:\t 64\n    Max work items[1]:\t 32\n    Max work items[2]:\t 16\n"
      "  Max work group size:\t 64\n  Max memory allocation:\t 1000\n  Image support:\t No\n"
      "  Alignment (bits) of base address:\t 2048\n  Global memory size:\t 4000\n"
      "  Local memory type:\t Scratchpad\n  Local memory size:\t 65536\n"
      "  Queue on Host properties:\t \n    Out-of-Order:\t No\n    Profiling :\t Yes\n"
      "  Queue on Device properties:\t \n    Out-of-Order:\t Yes\n"
      "  Name:\t first\n  Extensions:\t cl_khr_fp64 \n\n";
  const Profile profile = LoadText(
      "  Platform Version:\t OpenCL 2.1 Acme\n  Platform Name:\t Acme\n\n"
      "  Platform Name:\t Acme\nNumber of devices:\t 2\n" +
          device + Replaced(device, "first", "second"),
      "f", "#second");
  EXPECT_EQ(profile.Get<CL_PLATFORM_VERSION>(), "OpenCL 2.1 Acme");
  EXPECT_EQ(profile.Get<CL_DEVICE_VENDOR_ID>(), 0x1002);
  EXPECT_EQ(profile.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>(), (std::vector<size_t>{64, 32, 16}));
  EXPECT_EQ(profile.Get<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(), 2048);
  EXPECT_EQ(profile.Get<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>(), CL_QUEUE_PROFILING_ENABLE);
  EXPECT_TRUE(profile.HasExtension("cl_khr_fp64"));
}

TEST(Load, NamesTheCauseForWhatIsNoProfile) {
  EXPECT_EQ(Refusal([] { return Profile::Load("h100"); }),
            "\"h100\" is neither a file nor a built-in device (strict, full, embedded, fpga, cpu, "
            "opencl-1.2, nvidia-h100, xilinx-u250)");
  EXPECT_EQ(Refusal([] { return Profile::Load("testdata"); }), "testdata: Is a directory");
  EXPECT_EQ(RefusalOf("Number of platforms   0\n"),
            "f: clinfo found no device; run it where the device and its driver are");
  EXPECT_EQ(RefusalOf("Platform #0: NVIDIA CUDA\n `-- Device #0: NVIDIA H100\n"),
            "f: no device found; expected the whole output of clinfo (plain, --raw or --json, "
            "without --list) or a TOML override");
  EXPECT_EQ(RefusalOf(std::string("\177ELF\0", 5)),
            "f: the file is binary, or UTF-16 with no byte order mark; save it as UTF-8");
  EXPECT_EQ(RefusalOf("$ clinfo\n{\"platforms\": [1 2]}"),
            "f:2: the JSON is broken or cut short after \"$ clinfo?{\"platforms\": [1 2]\"; "
            "clinfo's plain output works too");
  EXPECT_TRUE(
      RefusalOf("{\"devices\": " + std::string(50'000, '[') + std::string(50'000, ']') + "}")
          .starts_with("f: no device found"));
}

TEST(Load, RefusesInputPastItsLimits) {
  std::string devices;
  for (int i = 0; i < 300; ++i) devices += "CL_DEVICE_NAME a\n";
  EXPECT_EQ(RefusalOf(devices), "f:257: the file is over the limit of 256 devices");
  EXPECT_EQ(RefusalOf(std::string(5 << 20, '\n')), "f: the file is over the limit of 4 MiB");
  EXPECT_EQ(RefusalOf(std::string(20'000, 'a')), "f:1: the line is over the limit of 16 KiB");
  EXPECT_EQ(RefusalOf(std::string(20'000, '#'), "f.toml"), "f.toml: an override's limit is 16 KiB");
}

TEST(Override, IsTheSameAsWith) {
  const Profile expected = Profile()
                               .WithoutExtension("cl_khr_fp64")
                               .With<CL_PLATFORM_NAME>("Acme OpenCL")
                               .With<CL_DEVICE_NAME>("Small card")
                               .With<CL_DEVICE_GLOBAL_MEM_SIZE>(256 << 20)
                               .With<CL_DEVICE_MAX_WORK_GROUP_SIZE>(64)
                               .With<CL_DEVICE_IMAGE_SUPPORT>(CL_FALSE)
                               .With<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>(CL_QUEUE_PROFILING_ENABLE);
  const std::string text = Sample("small-card.toml");
  EXPECT_EQ(Answers(LoadText(text, "f.toml")), Answers(expected));
  EXPECT_EQ(Answers(LoadText("\xFF\xFE" + Utf16(Replaced(text, "\n", "\r\n"), true), "f.txt")),
            Answers(expected));
}

TEST(Override, ChangesAnImportedDevice) {
  LoadText(TwoPlatforms(), "mine.txt");
  const Profile profile = LoadText(R"(
    base = "mine.txt#h100"
    hide_vendor = true
    zero_copy = true
    add_extensions = "cl_ext_device_fission"
    device.type = "accelerator"
    device.partition_properties = ["CL_DEVICE_PARTITION_EQUALLY"])");
  EXPECT_EQ(profile.Get<CL_DEVICE_MAX_COMPUTE_UNITS>(), 132);
  EXPECT_EQ(profile.Get<CL_DEVICE_VENDOR>(), "clrig");
  EXPECT_EQ(profile.Get<CL_DEVICE_TYPE>(), CL_DEVICE_TYPE_ACCELERATOR);
  EXPECT_TRUE(profile.HasExtension("cl_ext_device_fission"));
  EXPECT_TRUE(profile.zero_copy());
}

TEST(Override, ChangesTheTraitsOfAnFpga) {
  EXPECT_EQ(Profile::BuiltIn("fpga").fpga(), FpgaTraits());
  FpgaTraits traits = Profile::BuiltIn("xilinx-u250").fpga();
  EXPECT_EQ(LoadText("base = 'xilinx-u250'\nhide_vendor = true").fpga(), traits);
  traits.lasting_maps = false;
  traits.banks = {"HBM[0]", "HBM[1]"};
  const Profile changed =
      LoadText("base = 'xilinx-u250'\n[fpga]\nlasting_maps = false\nbanks = ['HBM[0]', 'HBM[1]']");
  EXPECT_EQ(changed.fpga(), traits);
  EXPECT_NE(changed.Describe().find(" HBM[0] HBM[1]\n"), std::string::npos);
  EXPECT_EQ(Refusal([] { return Profile().WithFpga({.banks = {"A", "A"}}); }),
            R"(two banks are named "A")");
}

TEST(Override, HasItsOwnLockstepWidthOrThatOfItsBase) {
  for (const std::string& name : Profile::BuiltInNames()) {
    EXPECT_EQ(LoadText("hide_vendor = true\nbase = '" + name + "'").lockstep_width(),
              name == "nvidia-h100" ? 32 : 0);
  }
  EXPECT_EQ(LoadText("lockstep_width = 64").lockstep_width(), 64);
  EXPECT_EQ(LoadText("base = 'nvidia-h100'\nlockstep_width = 0").lockstep_width(), 0);
  EXPECT_EQ(Profile().WithLockstepWidth(16).lockstep_width(), 16);
  EXPECT_EQ(Refusal([] { return Profile().WithLockstepWidth(256); }),
            "the lockstep width must be 0, or a power of two up to 128");
}

TEST(Override, TakesASizeWithAFraction) {
  const Profile profile = LoadText("device.global_mem_size = '1.5 GiB'", "f.toml");
  EXPECT_EQ(profile.Get<CL_DEVICE_GLOBAL_MEM_SIZE>(), 1536 << 20);
  for (const std::string size : {"-1 GiB", "nan GiB", "inf GiB", "16777216 TiB"}) {
    EXPECT_TRUE(RefusalOf("device.global_mem_size = '" + size + "'", "f.toml")
                    .starts_with("f.toml:1: device.global_mem_size must be a number of bytes"));
  }
}

TEST(Override, NamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"version = 2\nnew = 1", "2: version must be the number 1: this clrig reads no other"},
      {"bsae = 'cpu'", R"(2: unknown key "bsae"; the nearest is "base")"},
      {"[devcie]", R"(2: unknown key "devcie"; the nearest is "device")"},
      {"local_mem_size = 1",
       R"(2: unknown key "local_mem_size"; the nearest is "device.local_mem_size")"},
      {"[device]\nmax_workgroup_size = 1",
       R"(3: unknown key "device.max_workgroup_size"; the nearest is "device.max_work_group_size")"},
      {"device.CL_DEVICE_NAME = 'a'",
       R"(2: unknown key "device.CL_DEVICE_NAME"; the nearest is "device.name")"},
      {"[device]\nbase = 'cpu'", "3: base belongs above the first table"},
      {"device = 'cpu'", "2: device must be a table: write [device]"},
      {"base = 'f.toml'",
       "2: base must be a built-in device or clinfo's output, not another override"},
      {"zero_copy = 1", "2: zero_copy must be true or false"},
      {"fpga.lasting_maps = 1", "2: fpga.lasting_maps must be true or false"},
      {"fpga.bank = []", R"(2: unknown key "fpga.bank"; the nearest is "fpga.banks")"},
      {"fpga.banks = [0]", "2: fpga.banks must be a list of strings"},
      {"fpga.banks = ['']", R"(2: a bank's name is one word, such as "DDR[0]", and not "")"},
      {"lockstep_width = 48", "2: lockstep_width must be 0, or a power of two up to 128"},
      {"lockstep_width = -32", "2: lockstep_width must be 0, or a power of two up to 128"},
      {"lockstep_width = 'warp'", "2: lockstep_width must be 0, or a power of two up to 128"},
      {"device.max_compute_units = -1",
       "2: device.max_compute_units must be a whole number, not below 0"},
      {"device.max_compute_units = 1_000_000",
       R"(2: device.max_compute_units cannot be "1000000": it must be from 1 to 65536)"},
      {"device.local_mem_size = '48 kB'",
       R"(2: device.local_mem_size must be a number of bytes, or a size such as "64 KiB", "8 MiB" or "2 GiB")"},
      {"device.mem_base_addr_align = 1000",
       R"(2: device.mem_base_addr_align cannot be "1000": it must be a power of two)"},
      {"device.global_mem_size = 10\ndevice.max_mem_alloc_size = 11",
       R"(3: device.max_mem_alloc_size cannot be "11": it cannot exceed CL_DEVICE_GLOBAL_MEM_SIZE)"},
      {"base = 'fpga'\ndevice.max_samplers = 4",
       R"(3: device.max_samplers cannot be "4": it is 0 exactly when CL_DEVICE_IMAGE_SUPPORT is false)"},
      {"device.pipe_support = true",
       R"(2: device.pipe_support cannot be "CL_TRUE": clrig has no pipes)"},
      {"device.local_mem_type = 'fast'",
       "2: device.local_mem_type takes only CL_NONE, CL_LOCAL, CL_GLOBAL"},
      {"remove_extensions = ['cl_khr_fq64']",
       R"(2: clrig serves no extension "cl_khr_fq64"; the nearest is "cl_khr_fp64")"},
      {"base = 'embedded'\nadd_extensions = ['cl_khr_fp64']",
       R"(3: "cl_khr_fp64" cannot be added: an embedded device needs cles_khr_int64 for it)"},
      {"", " the override is empty"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_EQ(RefusalOf(std::string("# A comment.\n") + text, "f.toml"),
              std::string("f.toml:") + message);
  }
  EXPECT_TRUE(RefusalOf("\nbase = cpu", "f.toml").starts_with("f.toml:2: not valid TOML: "));
}

TEST(ProfileSnapshot, RestoresEveryAnswer) {
  using internal::ProfileSnapshot;
  std::vector<Profile> profiles = {
      Profile().With<CL_DEVICE_NAME>(R"(a "quoted" \ name)").WithZeroCopy(true)};
  for (const std::string& name : Profile::BuiltInNames())
    profiles.push_back(Profile::BuiltIn(name));
  for (const Profile& profile : profiles) {
    const std::string snapshot = ProfileSnapshot::Take(profile);
    // The notes, which come last, are left out.
    const std::string restored = ProfileSnapshot::Restore(snapshot).Describe();
    EXPECT_EQ(restored, profile.Describe().substr(0, restored.size()));
    EXPECT_THROW(ProfileSnapshot::Restore(snapshot.substr(0, snapshot.size() / 2)), ProfileError);
  }
}

}  // namespace
}  // namespace clrig::test
