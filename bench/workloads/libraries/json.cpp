// nlohmann-json: parsing, conversions, pointers, patches and a binary format.
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

using nlohmann::json;

struct Order {
  int id = 0;
  std::string item;
  std::vector<double> prices;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, id, item, prices)

int main() {
  const json before = json::parse(R"({"orders": [{"id": 1, "item": "flour", "prices": [1.5, 2.25]}], "open": true})");
  auto orders = before["orders"].get<std::vector<Order>>();
  orders.push_back({2, "grain", {0.125}});
  json after = before;
  after["orders"] = orders;
  after["/stock/rye"_json_pointer] = std::map<std::string, int>{{"sacks", 3}};

  const json patch = json::diff(before, after);
  std::cout << patch.dump(1) << '\n' << (before.patch(patch) == after) << (before < after) << '\n';
  std::cout << json::from_cbor(json::to_cbor(after)).flatten() << '\n';
  try {
    std::cout << after.at("open").get<std::string>();
  } catch (const json::type_error& error) {
    std::cout << error.what() << '\n';
  }
}
