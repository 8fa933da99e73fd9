// Speed yardstick: counts the magic squares of order 5 on one thread, by rows, columns and diagonals as sets.
// An untuned prototype, not an example of style. Build: g++ -O3 -march=native order5.cpp (needs
// AVX2).
#include <immintrin.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>
typedef uint32_t u;
typedef uint64_t U;
const u ALL = (1 << 25) - 1;
#define ctz __builtin_ctzll

u rev(u m) {
  u r = 0;
  for (int i = 0; i < 25; i++)
    if (m >> i & 1) r |= 1 << (24 - i);
  return r;
}

std::vector<u> S;
u rep[1408];
U one[1394][22], has[25][22];
std::vector<int> low[25];
U total, semi, parts, cand;
u R[5];
int W, r0;
alignas(32) u L[512];

static inline int filt(const u* a, int n, u m, u* o) {
  int k = 0;
  for (int i = 0; i < n; i++) {
    o[k] = a[i];
    k += !(a[i] & m);
  }
  return k;
}

void leaf(const U* T) {
  int st[6], n = 0, b = 0;
  static int id[512];
  for (u m = R[0]; m; m &= m - 1) {
    st[b++] = n;
    for (int w = 0; w < 22; w++)
      for (U x = T[w] & has[ctz(m)][w]; x; x &= x - 1) {
        id[n] = w * 64 + ctz(x);
        L[n] = S[id[n]];
        n++;
      }
  }
  st[5] = n;
  for (int i = 0; i < 8; i++) L[n + i] = 0;
  parts += W;
  cand += W * n;
  int z = __builtin_popcount(R[0] & 4095), o[4], k = 0;
  for (int i = 0; i < 5; i++)
    if (i != z) o[k++] = i;
  u A[3][128], B[2][128], D[520];
  for (int i = st[z]; i < st[z + 1]; i++) {
    if (rep[id[i]] < rep[r0]) continue;
    int w = W * (rep[id[i]] > rep[r0] ? 2 : 1);
    u c0 = L[i];
    int a[3];
    for (int j = 0; j < 3; j++) a[j] = filt(L + st[o[j]], st[o[j] + 1] - st[o[j]], c0, A[j]);
    int nd = 0;
    for (int j = 0; j < n; j++) {
      u x = L[j] & c0;
      D[nd] = L[j];
      nd += (x != 0) & !(x & (x - 1));
    }
    for (int j = 0; j < 8; j++) D[nd + j] = 0;
    for (int p = 0; p < a[0]; p++) {
      u c1 = A[0][p];
      int b0 = filt(A[1], a[1], c1, B[0]), b1 = filt(A[2], a[2], c1, B[1]);
      u P[1024][2];
      int np = 0;
      for (int q = 0; q < b0; q++)
        for (int r = 0; r < b1; r++) {
          P[np][0] = B[0][q];
          P[np][1] = B[1][r];
          np += !(B[0][q] & B[1][r]);
        }
      for (int t = 0; t < np; t++) {
        u C[5] = {c0, c1, P[t][0], P[t][1], 0};
        C[4] = ALL ^ c0 ^ c1 ^ C[2] ^ C[3];
        semi += w;
        u G[128];
        int g = 0;
        __m256i Z = _mm256_setzero_si256();
        for (int j0 = 0; j0 < nd; j0 += 64) {
          U m = 0;
          for (int j = j0; j < nd && j < j0 + 64; j += 8) {
            __m256i d = _mm256_loadu_si256((__m256i*)(D + j)), y = d;
            for (int c = 1; c < 5; c++)
              y = _mm256_min_epu32(y, _mm256_and_si256(d, _mm256_set1_epi32(C[c])));
            m |= (U)(255 ^ _mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(y, Z))) << (j - j0);
          }
          for (; m; m &= m - 1) G[g++] = D[j0 + ctz(m)];
        }
        for (int x = 1; x < g; x++)
          for (int y = 0; y < x; y++) {
            u s = G[x] & G[y];
            if (!s || s & (s - 1)) continue;
            // one rectangle suffices: the two remaining rows must then swap too
            u row = (R[0] & s) ? R[1] : R[0], both = G[x] | G[y], e = both & row, cols = 0;
            for (int c = 0; c < 5; c++) cols |= (C[c] & e) ? C[c] : 0;
            u f = both & cols & ~row;
            int ok = 0;
            for (int r = 0; r < 5; r++) ok |= (f & R[r]) == f;
            total += ok * w;
          }
      }
    }
  }
}

void rows(int d, u used, const U* T) {
  if (d == 4) {
    R[4] = ALL ^ used;
    leaf(T);
    return;
  }
  for (int s : low[ctz(~used)])
    if (!(S[s] & used)) {
      U N[22];
      for (int w = 0; w < 22; w++) N[w] = T[w] & one[s][w];
      R[d] = S[s];
      rows(d + 1, used | S[s], N);
    }
}

int main() {
  for (int i = 0; i < 21; i++)
    for (int j = i + 1; j < 22; j++)
      for (int k = j + 1; k < 23; k++)
        for (int l = k + 1; l < 24; l++) {
          int m = 60 - i - j - k - l;
          if (m > l && m < 25) {
            low[i].push_back(S.size());
            S.push_back(1 << i | 1 << j | 1 << k | 1 << l | 1 << m);
          }
        }
  for (int a = 0; a < 1394; a++) {
    rep[a] = std::min(S[a], rev(S[a]));
    for (int v = 0; v < 25; v++)
      if (S[a] >> v & 1) has[v][a / 64] |= 1ull << a % 64;
    for (int b = 0; b < 1394; b++)
      if (__builtin_popcount(S[a] & S[b]) == 1) one[a][b / 64] |= 1ull << b % 64;
  }
  for (r0 = 0; r0 < 1394; r0++)
    if (S[r0] >> 12 & 1 && S[r0] == rep[r0]) {
      W = rev(S[r0]) == S[r0] ? 1 : 2;
      R[0] = S[r0];
      rows(1, R[0], one[r0]);
    }
  printf(
      "series %zu row partitions %lu mean candidates %.1f (rows,cols) %lu semimagic/8 %lu triples "
      "%lu magic/8 %lu\n",
      S.size(), parts, 1. * cand / parts, semi, semi * 1800, total, total * 2);
}
