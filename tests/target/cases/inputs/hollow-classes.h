struct Empty {};
struct Hollow {
  Empty parts[40];
};
struct Padding : Hollow {
  long : 64;
};
struct Large {
  long values[3];
};

Hollow gcc_makes(int value, int* copy);
long gcc_takes(Padding padding, Large large, Hollow hollow, long last);
Padding quern_makes(int value, int* copy);
long gcc_calls_back();
