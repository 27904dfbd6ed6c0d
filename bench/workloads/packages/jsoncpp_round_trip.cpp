// Builds a document with as many orders as the argument says, writes it, and reads it again.
#include <memory>
#include <string>

#include "../text.h"
#include "json/json.h"

int main(int count, char** arguments) {
  require(count == 2, "give the number of orders");
  Json::Value orders;
  for (int id = atoi(arguments[1]); id > 0; id--) {
    Json::Value& order = orders.append(Json::objectValue);
    order["id"] = id;
    order["customer"] = "customer \"" + std::to_string(id % 977) + "\"";
    order["paid"] = id % 3 == 0;
    order["total"] = id * 0.25;
    for (int item = 0; item < id % 7; item++) order["items"][item]["count"] = item * id % 13;
  }
  const std::string text = Json::writeString(Json::StreamWriterBuilder(), orders);
  const std::unique_ptr<Json::CharReader> reader(Json::CharReaderBuilder().newCharReader());
  Json::Value copy;
  require(reader->parse(text.data(), text.data() + text.size(), &copy, nullptr) && copy == orders, "round trip");
  printf("%zu bytes, %u orders\n", text.size(), copy.size());
}
