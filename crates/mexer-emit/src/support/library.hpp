// Support code for emitted C++. A program gets only the pieces that it names.
// @ cin
#include <algorithm>
// @ array
#include <array>
// @ assert
#include <cassert>
// @ cin
#include <iostream>
// @ map
#include <map>
// @ cin
#include <string>
// @ tuple
#include <tuple>
// @ make_tuple
#include <tuple>
// @ vector
#include <vector>
// @ cin
using namespace std;

// @ Int 64
using Int = long long;

// @ Int 128
using Int = __int128;

// @ Int wide
// A signed integer of N 32-bit words, in two's complement, lowest word first.
struct Int {
    static constexpr int N = WORD_COUNT;
    array<unsigned, N> w;
    Int(long long n = 0) {
        for (unsigned& word : w) word = unsigned(n), n >>= 32;
    }
    explicit operator size_t() const { return w[0] | size_t(w[1]) << 16 << 16; }
    bool negative() const { return w[N - 1] >> 31; }
    int words() const {
        int n = N;
        while (n > 0 && w[n - 1] == 0) --n;
        return n;
    }
    int bits() const {
        int n = 32 * words();
        while (n > 0 && w[(n - 1) / 32] >> (n - 1) % 32 == 0) --n;
        return n;
    }
    friend bool operator==(const Int& a, const Int& b) { return a.w == b.w; }
    friend bool operator<(const Int& a, const Int& b) {
        if (a.negative() != b.negative()) return a.negative();
        return lexicographical_compare(a.w.rbegin(), a.w.rend(), b.w.rbegin(), b.w.rend());
    }
    friend bool operator!=(const Int& a, const Int& b) { return !(a == b); }
    friend bool operator>(const Int& a, const Int& b) { return b < a; }
    friend bool operator<=(const Int& a, const Int& b) { return !(b < a); }
    friend bool operator>=(const Int& a, const Int& b) { return !(a < b); }
    friend Int operator+(Int a, const Int& b) {
        unsigned long long carry = 0;
        for (int i = 0; i < N; ++i) a.w[i] = unsigned(carry += 0ULL + a.w[i] + b.w[i]), carry >>= 32;
        assert(a.w[N - 1] + 1 <= 1);  // Overflow would reach the last word.
        return a;
    }
    Int operator-() const { return (*this ^ -1) + 1; }
    friend Int operator-(const Int& a, const Int& b) { return a + -b; }
    friend Int operator*(const Int& a, const Int& b) {
        if (a.negative()) return -(-a * b);
        if (b.negative()) return -(a * -b);
        Int product;
        int m = a.words(), n = b.words();
        assert(m + n <= N);
        for (int i = 0; i < m; ++i) {
            unsigned long long carry = 0;
            for (int j = 0; j < n; ++j) {
                carry += 1ULL * a.w[i] * b.w[j] + product.w[i + j];
                product.w[i + j] = unsigned(carry), carry >>= 32;
            }
            product.w[i + n] = unsigned(carry);
        }
        return product + 0;
    }
    friend Int operator/(const Int& a, const Int& b) {
        if (a.negative()) return -(-a / b);
        if (b.negative()) return -(a / -b);
        Int quotient, rest;
        if (b.words() == 1) {
            unsigned long long carry = 0;
            for (int i = a.words(); i--; carry %= b.w[0]) quotient.w[i] = (carry = carry << 32 | a.w[i]) / b.w[0];
            return quotient;
        }
        int steps = max(0, a.bits() - b.bits() + 1);
        rest = a >> steps;
        for (int i = steps; i--;) {
            rest = rest + rest + (a.w[i / 32] >> i % 32 & 1);
            if (rest >= b) rest = rest - b, quotient.w[i / 32] |= 1U << i % 32;
        }
        return quotient;
    }
    friend Int operator%(const Int& a, const Int& b) { return a - a / b * b; }
    friend Int operator<<(const Int& a, const Int& by) {
        Int scale;
        scale.w.at(size_t(by) / 32) = 1U << size_t(by) % 32;
        return a * scale;
    }
    friend Int operator>>(Int a, const Int& by) {
        auto word = [a](size_t i) { return i < N ? 0ULL + a.w[i] : a.negative() ? ~0U : 0; };
        size_t skip = size_t(by) / 32, bits = size_t(by) % 32;
        for (size_t i = 0; i < N; ++i) a.w[i] = unsigned((word(i + skip + 1) << 32 | word(i + skip)) >> bits);
        return a;
    }
#define BITWISE(op) \
    friend Int operator op(Int a, const Int& b) { for (int i = 0; i < N; ++i) a.w[i] op##= b.w[i]; return a; }
    BITWISE(&) BITWISE(|) BITWISE(^)
#define ASSIGN(op) Int& operator op##=(const Int& b) { return *this = *this op b; }
    ASSIGN(+) ASSIGN(-) ASSIGN(*) ASSIGN(/) ASSIGN(%) ASSIGN(&) ASSIGN(|) ASSIGN(^) ASSIGN(<<) ASSIGN(>>)
    Int& operator++() { return *this += 1; }
    Int& operator--() { return *this -= 1; }
};

// @ parse_int
Int parse_int(const string& word) {
    Int n = 0;
    for (char c : word) {
        if (c >= '0') n = n * 10 + (c - '0');
    }
    return word[0] == '-' ? -n : n;
}

// @ read_int 64
Int read_int() {
    Int n = 0;
    cin >> n;
    return n;
}

// @ read_int 128 wide
Int read_int() {
    string word;
    cin >> word;
    return parse_int(word);
}

// @ read_text ascii
string read_text() {
    string word;
    cin >> word;
    return word;
}

// @ read_text unicode
u32string read_text() {
    string utf8;
    cin >> utf8;
    u32string word;
    for (unsigned char c : utf8) {
        if (c >> 6 == 2) word.back() = word.back() << 6 | (c & 63);
        else word += c < 0x80 ? c : c < 0xe0 ? c & 31 : c & 15;
    }
    return word;
}

// @ has_input
bool has_input() { return (cin >> ws).peek() != char_traits<char>::eof(); }

// @ len
template <class S> Int len(const S& items) { return items.size(); }

// @ floor_mod
Int floor_mod(Int a, Int b) {
    Int rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// @ floor_div
Int floor_div(Int a, Int b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

// @ power
Int power(Int base, Int exponent) {
    if (exponent <= 0) return 1;
    Int half = power(base, exponent / 2);
    return exponent % 2 == 0 ? half * half : half * half * base;
}

// @ shift_right
Int shift_right(Int n, Int by) { return n >> min<Int>(by, 8 * sizeof(Int) - 1); }

// @ absolute
Int absolute(Int n) { return n < 0 ? -n : n; }

// @ gcd2
Int gcd2(Int a, Int b) { return b == 0 ? absolute(a) : gcd2(b, a % b); }

// @ bitlen
Int bitlen(Int n) {
    Int bits = 0;
    for (; n > 0; n >>= 1) ++bits;
    return bits;
}

// @ popcount
Int popcount(Int n) {
    Int ones = 0;
    for (; n > 0; n &= n - 1) ++ones;
    return ones;
}

// @ ctz
Int ctz(Int n) { return bitlen(n & -n) - 1; }

// @ isqrt
Int isqrt(Int n) {
    Int root = 0;
    for (Int bit = Int(1) << (bitlen(n >> 1) / 2 * 2); bit > 0; bit >>= 2) {
        bool fits = n >= root + bit;
        if (fits) n -= root + bit;
        root = (root >> 1) + (fits ? bit : 0);
    }
    return root;
}

// @ mul_mod
// For numbers below 2^64.
Int mul_mod(Int a, Int b, Int n) {
    using Word = unsigned long long;
    if (n < 1LL << 31) return a * b % n;
    Word rest = Word((unsigned __int128)size_t(a) * size_t(b) % size_t(n));
    return Int(rest >> 1) * 2 + Int(rest & 1);
}

// @ is_prime
// Miller-Rabin. These bases are known to be enough below 2^64.
bool is_prime(Int n) {
    if (n < 2) return false;
    for (Int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        if (base > 7 && n < 3215031751) break;
        Int twos = ctz(n - 1), x = 1;
        for (Int rest = n >> twos; rest > 0; rest /= 2, base = mul_mod(base, base, n)) {
            if (rest % 2 == 1) x = mul_mod(x, base, n);
        }
        if (x == 1) continue;
        for (; twos > 1 && x != n - 1; --twos) x = mul_mod(x, x, n);
        if (x != n - 1) return false;
    }
    return true;
}

// @ factors
vector<Int> factors(Int n) {
    vector<Int> found, open;
    for (Int p = 2; p < 100 && p * p <= n; ++p) {
        for (; n % p == 0; n /= p) found.push_back(p);
    }
    if (n > 1) open.push_back(n);
    while (!open.empty()) {
        Int part = n = open.back();
        open.pop_back();
        if (is_prime(n)) {
            found.push_back(n);
            continue;
        }
        for (Int step = 1; part == n; ++step) {  // Pollard's rho
            auto next = [&](Int x) { return floor_mod(mul_mod(x, x, n) - step, n); };
            Int slow = 0, fast = 0;
            do part = gcd2((slow = next(slow)) - (fast = next(next(fast))), n);
            while (part == 1);
        }
        open.insert(open.end(), {part, n / part});
    }
    sort(found.begin(), found.end());
    return found;
}

// @ sieve
vector<Int> sieve(Int limit) {
    vector<Int> least(size_t(limit) + 1);
    for (size_t p = 2; p < least.size(); ++p) {
        if (least[p] != 0) continue;
        for (size_t n = p; n < least.size(); n += p) {
            if (least[n] == 0) least[n] = p;
        }
    }
    return least;
}

// @ sieved_factors
vector<Int> sieved_factors(const vector<Int>& least, Int n) {
    vector<Int> found;
    for (; n > 1; n /= found.back()) found.push_back(least[size_t(n)]);
    return found;
}

// @ sorted
template <class S> S sorted(S items) {
    sort(items.begin(), items.end());
    return items;
}

// @ distinct
template <class S> S distinct(S items) {
    sort(items.begin(), items.end());
    items.erase(unique(items.begin(), items.end()), items.end());
    return items;
}

// @ products
vector<Int> products(const vector<Int>& primes) {
    vector<Int> found = {1};
    for (size_t i = 0, from = 0; i < primes.size(); ++i) {
        size_t end = found.size();
        for (size_t j = i > 0 && primes[i] == primes[i - 1] ? from : 0; j < end; ++j) {
            found.push_back(found[j] * primes[i]);
        }
        from = end;
    }
    return sorted(found);
}

// @ reversed
template <class S> S reversed(const S& items) { return S(items.rbegin(), items.rend()); }

// @ slice
template <class S> S slice(const S& items, Int from, Int to) {
    return S(items.begin() + size_t(from), items.begin() + size_t(to));
}

// @ concat
template <class S> S concat(S items, const S& more) {
    items.insert(items.end(), more.begin(), more.end());
    return items;
}

// @ without
template <class S> S without(S items, Int i) {
    items.erase(items.begin() + size_t(i));
    return items;
}

// @ sum_of
Int sum_of(const vector<Int>& items) {
    Int total = 0;
    for (Int item : items) total += item;
    return total;
}

// @ xor_of
Int xor_of(const vector<Int>& items) {
    Int total = 0;
    for (Int item : items) total ^= item;
    return total;
}

// @ gcd_of
Int gcd_of(const vector<Int>& items) {
    Int common = 0;
    for (Int item : items) common = gcd2(item, common);
    return common;
}

// @ min_of
Int min_of(const vector<Int>& items) { return *min_element(items.begin(), items.end()); }

// @ max_of
Int max_of(const vector<Int>& items) { return *max_element(items.begin(), items.end()); }

// @ count_of
template <class S> Int count_of(const S& items, const typename S::value_type& item) {
    return count(items.begin(), items.end(), item);
}

// @ contains
template <class S> bool contains(const S& items, const typename S::value_type& item) {
    return find(items.begin(), items.end(), item) != items.end();
}

// @ count_text
template <class S> Int count_text(const S& text, const S& part) {
    Int found = 0;
    for (size_t i = 0; (i = text.find(part, i)) != S::npos; i += max<size_t>(part.size(), 1)) ++found;
    return found;
}

// @ contains_text
template <class S> bool contains_text(const S& text, const S& part) {
    return text.find(part) != S::npos;
}

// @ tally
template <class S> map<typename S::value_type, Int> tally(const S& items) {
    map<typename S::value_type, Int> counts;
    for (auto item : items) ++counts[item];
    return counts;
}

// @ lookup
template <class M> Int lookup(const M& values, const typename M::key_type& key, Int missing) {
    auto entry = values.find(key);
    return entry == values.end() ? missing : entry->second;
}

// @ below
vector<vector<Int>> below(const vector<Int>& tops) {
    vector<vector<Int>> lists(1);
    for (Int top : tops) {
        vector<vector<Int>> longer;
        for (const auto& start : lists) {
            for (Int digit = 0; digit <= top; ++digit) longer.push_back(concat(start, {digit}));
        }
        lists.swap(longer);
    }
    return lists;
}

// @ mex
Int mex(const vector<Int>& options) {
    vector<char> seen(options.size() + 1);
    for (Int option : options) {
        if (size_t(option) < seen.size()) seen[size_t(option)] = 1;
    }
    return find(seen.begin(), seen.end(), 0) - seen.begin();
}

// @ unpack
// Numbers in base 26, each ending in a small letter. An even one is a value; an odd one is
// a length to copy, from the distance that follows.
vector<Int> unpack(const string& packed) {
    vector<Int> values;
    size_t number = 0, length = 0;
    for (char letter : packed) {
        number = number * 26 + letter % 32 - 1;
        if (letter < 'a') continue;
        if (length > 0) {
            for (; length > 0; --length) values.push_back(values[values.size() - number]);
        } else if (number % 2 == 1) {
            length = number / 2;
        } else {
            values.push_back(number / 2);
        }
        number = 0;
    }
    return values;
}

