// OPTIONS: -std=c++20
export module shapes;  // error: modules are not supported
