// Eigen: expression templates, dense decompositions and a sparse solver.
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <iostream>

int main() {
  constexpr int kSize = 6;
  const Eigen::MatrixXd a = Eigen::MatrixXd::NullaryExpr(kSize, kSize, [](Eigen::Index row, Eigen::Index column) {
    return 1.0 / static_cast<double>(1 + row + column) + (row == column);
  });
  const Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(kSize, 1, kSize);
  std::cout << a.partialPivLu().solve(b).transpose() << '\n' << a.householderQr().solve(b).transpose() << '\n';
  std::cout << Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(a).eigenvalues().transpose() << '\n';
  std::cout << (Eigen::AngleAxisf(0.5F, Eigen::Vector3f::UnitZ()) * Eigen::Vector3f(1, 2, 3)).transpose() << '\n';

  const Eigen::SparseMatrix<double> sparse = a.sparseView();
  std::cout << Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(sparse).solve(b).sum() << '\n';
}
