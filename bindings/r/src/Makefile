# CMake builds the package's library. R has set the variables that are passed on to it.
DEBIAN = g++ cmake pkg-config libboost-dev libeigen3-dev libfmt-dev libhwy-dev \
  libtbb-dev libutf8proc-dev nlohmann-json3-dev zlib1g-dev
CONDA = gxx cmake make pkg-config libboost-devel eigen fmt libhwy tbb-devel \
  libutf8proc nlohmann_json zlib

all: clean
	@CXX="$(CXX17)" cmake -G "Unix Makefiles" -S . -B build -DCMAKE_BUILD_TYPE=Release \
	  -DR_INCLUDE_DIR="$(R_INCLUDE_DIR)" -DR_LIBRARIES="$(LIBR)" \
	  -DCPP11_INCLUDE_DIR="`"$(R_HOME)/bin/Rscript" -e 'cat(find.package("cpp11"))'`/include" || { \
	  echo "boltzlab needs a C++20 compiler, CMake and some libraries. Install them with one of:"; \
	  echo "  sudo apt-get install $(DEBIAN)"; \
	  echo "  conda install -c conda-forge $(CONDA)"; \
	  exit 1; } >&2
	cmake --build build --target boltzlab_r --parallel "$${CMAKE_BUILD_PARALLEL_LEVEL:-2}" -- -s
	mv build/boltzlab.so .
	rm -rf build

clean:
	rm -rf build boltzlab.so

.PHONY: all clean
