# scripts/packages.txt lists the same Debian packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
errkb_find_module(libvectorscan-dev HYPERSCAN libhs)
errkb_find_module(libsqlite3-dev SQLITE sqlite3>=3.36)
errkb_find_module(libicu-dev ICU icu-uc)
errkb_find_module(libre2-dev RE2 re2)
errkb_find_module(libpcre2-dev PCRE2 libpcre2-8)
errkb_find_module(libxxhash-dev XXHASH libxxhash>=0.8)
errkb_find_module(libarchive-dev ARCHIVE libarchive)
errkb_find_module(libisal-dev ISAL libisal)
errkb_find_module(liblzma-dev LZMA liblzma)
errkb_find_module(libzstd-dev ZSTD libzstd>=1.4)
errkb_find_module(liblz4-dev LZ4 liblz4)
errkb_find_module(libfmt-dev FMT fmt)
errkb_find_package(libbz2-dev BZip2)  # Debian has no pkg-config file for it.
errkb_find_package(nlohmann-json3-dev nlohmann_json 3.10)
errkb_find_package(libcli11-dev CLI11 2)
errkb_find_header(libvalijson-dev VALIJSON_INCLUDE_DIR valijson/validator.hpp)
# Beast and Asio are headers alone, and conda-forge packs those without CMake's files.
errkb_find_header(libboost-dev BOOST_INCLUDE_DIR boost/beast/http.hpp)
errkb_stop_if_absent()

if(NOT TARGET Boost::headers)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE "${BOOST_INCLUDE_DIR}")
endif()

# RE2's pkg-config file asks for an older C++ than ours.
set_property(TARGET PkgConfig::RE2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# What a program that links the static library needs as well.
set(ERRKB_STATIC_LINK_FLAGS
  ${HYPERSCAN_LDFLAGS} ${SQLITE_LDFLAGS} ${ICU_LDFLAGS} ${RE2_LDFLAGS} ${PCRE2_LDFLAGS}
  ${ARCHIVE_LDFLAGS} ${ISAL_LDFLAGS} ${LZMA_LDFLAGS} ${ZSTD_LDFLAGS} ${LZ4_LDFLAGS} -lbz2
  ${XXHASH_LDFLAGS} ${FMT_LDFLAGS} -lstdc++ -lm -pthread)
list(REMOVE_DUPLICATES ERRKB_STATIC_LINK_FLAGS)
