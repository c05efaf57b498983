# What the scripts install where apt cannot be used. Keep it in step with scripts/packages.sh.
name: boltzlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=12
  - binutils
  - cmake >=3.21
  - ninja
  - pkg-config
  - cereal
  - cli11 >=2.1
  - eigen >=3.4
  - fmt >=9
  - gnuplot
  - libarchive
  - libboost-devel >=1.74
  - libcurl
  - libhwy >=1.0.3
  - librsvg
  - libutf8proc
  - nlohmann_json >=3.11
  - openmpi
  - openssl >=3
  - pugixml >=1.11
  - readstat
  - tbb-devel >=2021
  - tomlplusplus >=3.3
  - zlib
  # For the tests.
  - benchmark >=1.7
  - gmock >=1.12
  - gtest >=1.12
  - python >=3.11
