// Boost.Spirit: a calculator in Qi, and a list of records in X3.
#include <boost/fusion/include/std_pair.hpp>
#include <boost/spirit/home/x3.hpp>
#include <boost/spirit/include/phoenix.hpp>
#include <boost/spirit/include/qi.hpp>
#include <iostream>
#include <map>

namespace qi = boost::spirit::qi;
namespace x3 = boost::spirit::x3;
using Iterator = std::string::const_iterator;

struct Calculator : qi::grammar<Iterator, double(), qi::space_type> {
  Calculator() : base_type(sum) {
    using qi::_1;
    using qi::_val;
    sum = product[_val = _1] >> *('+' >> product[_val += _1] | '-' >> product[_val -= _1]);
    product = factor[_val = _1] >> *('*' >> factor[_val *= _1] | '/' >> factor[_val /= _1]);
    factor = qi::double_[_val = _1] | '(' >> sum[_val = _1] >> ')';
  }

  qi::rule<Iterator, double(), qi::space_type> sum, product, factor;
};

int main() {
  const std::string formula = "2 * (3.5 + 4) - 10 / 4", records = "rye = 3, oat = 14";
  double value = 0;
  std::cout << qi::phrase_parse(formula.begin(), formula.end(), Calculator(), qi::space, value) << ' ' << value << '\n';

  std::map<std::string, int> stock;
  x3::phrase_parse(records.begin(), records.end(), (x3::lexeme[+x3::alpha] >> '=' >> x3::int_) % ',', x3::space, stock);
  for (const auto& [name, count] : stock) std::cout << name << ' ' << count << '\n';
}
