name: OpenCL without hardware
on: [push, pull_request]
permissions:
  contents: read
  security-events: write

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      # Wherever you keep the package that tools/package builds.
      CLRIG_DEB: https://example.invalid/clrig_1.0.0_amd64.deb
    steps:
      - name: Install clrig
        run: |
          apt-get update
          apt-get install -y ca-certificates cmake curl g++ git make ocl-icd-opencl-dev
          curl --fail --location --output /tmp/clrig.deb "$CLRIG_DEB"
          apt-get install -y /tmp/clrig.deb
          clrig doctor
      - uses: actions/checkout@v4
      - name: Build and run the unit tests
        run: |
          cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
          cmake --build build --parallel "$(nproc)"
          ctest --test-dir build --output-on-failure
      - name: Check the kernels against golden data
        run: clrig golden tests/golden
      - name: Check the host on many schedules
        run: clrig explore --report findings.sarif -- build/app
      - name: Send the findings to code scanning
        uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() && hashFiles('findings.sarif') != '' }}
        with:
          sarif_file: findings.sarif
          category: clrig-explore
