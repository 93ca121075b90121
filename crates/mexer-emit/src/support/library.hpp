// Support code for emitted C++. A program gets only the pieces that it names.
// @ cin
#include <algorithm>
// @ cin
#include <cstdlib>
// @ cin
#include <iostream>
// @ map
#include <map>
// @ shared_ptr
#include <memory>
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

// @ fail
[[noreturn]] void fail(const char* reason) {
    cerr << reason << '\n';
    exit(1);
}

// @ Int 64
using Int = long long;

// @ Int 128
using Int = __int128;

// @ Int wide
// An integer of any size. Past 64 bits it is 32-bit words in two's complement, lowest first.
struct Int {
    using Words = vector<unsigned>;
    using Pair = unsigned long long;
    long long n;  // The value, or its sign if there are words.
    shared_ptr<const Words> big;
    Int(long long value = 0) : n(value) {}
    static Int of(Words w) {
        while (w.size() > 2 && w.back() == 0 - (w[w.size() - 2] >> 31)) w.pop_back();
        if (w.size() == 2) return (long long)(Pair(w[1]) << 32 | w[0]);
        Int value = w.back() >> 31 ? -1 : 1;
        value.big = make_shared<const Words>(std::move(w));
        return value;
    }
    size_t size() const { return big ? big->size() : 2; }
    bool fits(int bits) const { return !big && -(1LL << bits) < n && n < 1LL << bits; }
    Words words(size_t count) const {
        Words w = big ? *big : Words{unsigned(n), unsigned(n >> 32)};
        w.resize(count, n < 0 ? ~0U : 0);
        return w;
    }
    size_t bits() const {
        Words w = words(size());
        size_t bits = 32 * w.size();
        while (bits > 0 && w[(bits - 1) / 32] >> (bits - 1) % 32 == 0) --bits;
        return bits;
    }
    template <class F> static Int zip(const Int& a, const Int& b, F combine) {
        size_t count = max(a.size(), b.size()) + 1;
        Words x = a.words(count), y = b.words(count);
        for (size_t i = 0; i < count; ++i) x[i] = unsigned(combine(x[i], y[i]));
        return of(std::move(x));
    }
    friend Int operator+(const Int& a, const Int& b) {
        if (a.fits(62) && b.fits(62)) return a.n + b.n;
        Pair sum = 0;
        return zip(a, b, [&](Pair x, Pair y) { return sum = (sum >> 32) + x + y; });
    }
    friend Int operator-(const Int& a, const Int& b) {
        if (a.fits(62) && b.fits(62)) return a.n - b.n;
        long long rest = 0;
        return zip(a, b, [&](long long x, long long y) { return rest = (rest >> 32) + x - y; });
    }
    Int operator-() const { return 0 - *this; }
    friend Int operator*(const Int& a, const Int& b) {
        if (a.fits(31) && b.fits(31)) return a.n * b.n;
        if (a.n < 0) return -(-a * b);
        if (b.n < 0) return -(a * -b);
        Words x = a.words(a.size()), y = b.words(b.size() + 1), product(x.size() + y.size());
        for (size_t i = 0; i < x.size(); ++i) {
            Pair sum = 0;
            for (size_t j = 0; x[i] != 0 && j < y.size(); ++j) {
                product[i + j] = unsigned(sum = (sum >> 32) + Pair(x[i]) * y[j] + product[i + j]);
            }
        }
        return of(std::move(product));
    }
    // Long division, where the guess at each word is at most 2 too large.
    friend Int operator/(const Int& a, const Int& b) {
        if (b == 0) fail("division by zero");
        if (a.fits(62) && b.fits(62)) return a.n / b.n;
        if (a.n < 0) return -(-a / b);
        if (b.n < 0) return -(a / -b);
        if (a.size() < b.size()) return 0;
        size_t m = (b.bits() + 31) / 32, shift = 32 * m - b.bits();
        Words u = (a << shift).words(a.size() + 2), v = (b << shift).words(m + 1), quotient(u.size());
        for (size_t j = u.size() - m; j--;) {
            Pair guess = min<Pair>((Pair(u[j + m]) << 32 | u[j + m - 1]) / v[m - 1], ~0U), sum = 0;
            long long rest = 0;
            for (size_t i = 0; i <= m; ++i) {
                sum = (sum >> 32) + guess * v[i];
                u[j + i] = unsigned(rest = (rest >> 32) + u[j + i] - unsigned(sum));
            }
            for (rest >>= 32; rest < 0; rest += sum >> 32, --guess) {
                sum = 0;
                for (size_t i = 0; i <= m; ++i) u[j + i] = unsigned(sum = (sum >> 32) + u[j + i] + v[i]);
            }
            quotient[j] = unsigned(guess);
        }
        return of(std::move(quotient));
    }
    friend Int operator%(const Int& a, const Int& b) {
        return a.fits(62) && b.fits(62) && b.n != 0 ? a.n % b.n : a - a / b * b;
    }
    friend Int operator<<(const Int& a, const Int& by) {
        if (a == 0) return 0;
        if (!by.fits(31)) fail("a number is too large");
        Words scale(by.n / 32 + 2);
        scale[by.n / 32] = 1U << by.n % 32;
        return of(std::move(scale)) * a;
    }
    friend Int operator>>(const Int& a, const Int& by) {
        if (by >= 32 * a.size()) return -(a.n < 0);
        if (!a.big) return a.n >> by.n;
        Words x = a.words(a.size() + 2), w(a.size() + 1 - by.n / 32);
        for (size_t i = 0, j = by.n / 32; i < w.size(); ++i, ++j) {
            w[i] = unsigned((Pair(x[j + 1]) << 32 | x[j]) >> by.n % 32);
        }
        return of(std::move(w));
    }
#define BITWISE(op) friend Int operator op(const Int& a, const Int& b) { \
        return a.big || b.big ? zip(a, b, [](Pair x, Pair y) { return x op y; }) : Int(a.n op b.n); }
    BITWISE(&) BITWISE(|) BITWISE(^)
#define COMPARE(op) friend bool operator op(const Int& a, const Int& b) { \
        return a.big && b.big ? (a - b).n op 0 : a.big ? a.n op 0 : b.big ? 0 op b.n : a.n op b.n; }
    COMPARE(==) COMPARE(!=) COMPARE(<) COMPARE(<=) COMPARE(>) COMPARE(>=)
#define ASSIGN(op) Int& operator op##=(const Int& b) { return *this = *this op b; }
    ASSIGN(+) ASSIGN(-) ASSIGN(*) ASSIGN(/) ASSIGN(%) ASSIGN(&) ASSIGN(|) ASSIGN(^) ASSIGN(<<) ASSIGN(>>)
    Int& operator++() { return *this += 1; }
    Int& operator--() { return *this -= 1; }
};

// @ to_size 64 128
size_t to_size(Int n) {
    if (n < 0 || n > 4294967295) fail("an index is out of range");
    return size_t(n);
}

// @ to_size wide
size_t to_size(const Int& n) {
    if (n < 0 || n > 4294967295) fail("an index is out of range");
    return size_t(n.n);
}

// @ first_digit
size_t first_digit(const string& word) {
    size_t first = word[0] == '-' || word[0] == '+';
    bool plain = first < word.size() && word.find_first_not_of("0123456789", first) == string::npos;
    if (!plain) fail("a word of the input is not a number");
    return first;
}

// @ parse_int 64 128
Int parse_int(const string& word) {
    constexpr Int most = ((Int(1) << (8 * sizeof(Int) - 2)) - 1) * 2 + 1;
    Int n = 0;
    for (size_t i = first_digit(word); i < word.size(); ++i) {
        if (n > most / 10 || n * 10 > most - (word[i] - '0')) fail("a number is out of range");
        n = n * 10 + (word[i] - '0');
    }
    return word[0] == '-' ? -n : n;
}

// @ parse_int wide
Int parse_int(const string& word) {
    Int::Words w = {0, 0};
    for (size_t i = first_digit(word); i < word.size();) {
        Int::Pair scale = 1, carry = 0;
        for (; scale < 1000000000 && i < word.size(); scale *= 10) carry = carry * 10 + (word[i++] - '0');
        for (unsigned& part : w) part = unsigned(carry += part * scale), carry >>= 32;
        if (w.back() != 0) w.push_back(0);
    }
    return word[0] == '-' ? -Int::of(w) : Int::of(w);
}

// @ read_word
string read_word() {
    string word;
    if (!(cin >> word)) fail("the input ends too soon");
    return word;
}

// @ read_int
Int read_int() { return parse_int(read_word()); }

// @ read_text ascii
string read_text() { return read_word(); }

// @ read_text unicode
u32string read_text() {
    u32string word;
    int missing = 0;
    for (unsigned char c : read_word()) {
        if ((c >> 6 == 2) != (missing > 0) || c >> 1 == 96) fail("the input is not UTF-8");
        if (missing > 0) {
            word.back() = word.back() << 6 | (c & 63), --missing;
        } else {
            word += c < 0x80 ? c : c < 0xe0 ? c & 31 : c & 15;
            missing = (c >= 0xc0) + (c >= 0xe0) + (c >= 0xf0);
        }
    }
    if (missing > 0) fail("the input is not UTF-8");
    return word;
}

// @ has_input
bool has_input() { return (cin >> ws).peek() != char_traits<char>::eof(); }

// @ finish
// Nothing is printed until the whole input has been read.
int finish(const string& answers) {
    if (has_input()) fail("the input goes on after the last test");
    return cout << answers << flush ? 0 : 1;
}

// @ at_least
Int at_least(Int n, Int low) {
    if (n < low) fail("a number is out of range");
    return n;
}

// @ at_most
Int at_most(Int n, Int high) {
    if (n > high) fail("a number is out of range");
    return n;
}

// @ within
Int within(Int n, Int low, Int high) {
    if (n < low || n > high) fail("a number is out of range");
    return n;
}

// @ is_over
template <class S> bool is_over(const S& text, const S& letters) {
    return text.find_first_not_of(letters) == S::npos;
}

// @ pop
template <class S> typename S::value_type pop(S& items) {
    typename S::value_type last = std::move(items.back());
    items.pop_back();
    return last;
}

// @ len
template <class S> Int len(const S& items) { return items.size(); }

// @ floor_mod
Int floor_mod(Int a, Int b) {
    if (b == 0) fail("division by zero");
    Int rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// @ floor_div
Int floor_div(Int a, Int b) {
    if (b == 0) fail("division by zero");
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

// @ power
Int power(Int base, Int exponent) {
    Int result = 1;
    for (; exponent > 0; exponent >>= 1) {
        if ((exponent & 1) == 1) result *= base;
        if (exponent > 1) base *= base;
    }
    return result;
}

// @ shift_right 64 128
Int shift_right(Int n, Int by) { return n >> min<Int>(by, 8 * sizeof(Int) - 1); }

// @ shift_right wide
Int shift_right(Int n, Int by) { return n >> by; }

// @ absolute
Int absolute(Int n) { return n < 0 ? -n : n; }

// @ gcd2
Int gcd2(Int a, Int b) {
    for (; b != 0; swap(a, b)) a %= b;
    return absolute(a);
}

// @ bitlen wide
Int bitlen(Int n) { return n.bits(); }

// @ bitlen 64 128
Int bitlen(Int n) {
    Int bits = 0;
    for (; n > 0; n >>= 1) ++bits;
    return bits;
}

// @ popcount wide
Int popcount(Int n) {
    long long ones = 0;
    for (unsigned word : n.words(n.size())) {
        for (; word > 0; word &= word - 1) ++ones;
    }
    return ones;
}

// @ popcount 64 128
Int popcount(Int n) {
    Int ones = 0;
    for (; n > 0; n &= n - 1) ++ones;
    return ones;
}

// @ ctz
Int ctz(Int n) { return bitlen(n & -n) - 1; }

// @ isqrt
Int isqrt(Int n) {
    if (n == 0) return 0;
    Int root = Int(1) << (bitlen(n) + 1) / 2;
    for (Int next; (next = (root + n / root) / 2) < root;) root = next;
    return root;
}

// @ mul_mod products_fit
Int mul_mod(Int a, Int b, Int n) { return a * b % n; }

// @ mul_mod products_overflow
// For numbers below 2^64.
Int mul_mod(Int a, Int b, Int n) {
    return n < 1LL << 31 ? a * b % n : Int((unsigned __int128)a * b % n);
}

// @ is_prime
// Miller-Rabin. These bases are known to be enough below 2^64.
bool is_prime(Int n) {
    if (n < 2) return false;
    if (n >> 32 >> 31 > 1) {
        for (Int p = 2; p < 256; ++p) {
            if (n % p == 0) return false;
        }
        fail("a number is past the limit of 2**64 for primes");
    }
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
    for (Int p = 2; p < 256 && p * p <= n; ++p) {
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
vector<unsigned> sieve(Int limit) {
    vector<unsigned> least(to_size(limit) + 1);
    for (size_t p = 2; p < least.size(); ++p) {
        if (least[p] != 0) continue;
        for (size_t n = p; n < least.size(); n += p) {
            if (least[n] == 0) least[n] = p;
        }
    }
    return least;
}

// @ sieved_factors
vector<Int> sieved_factors(const vector<unsigned>& least, Int n) {
    vector<Int> found;
    for (; n > 1; n /= found.back()) found.push_back(least.at(to_size(n)));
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
    if (from > to || to > len(items)) fail("a slice is out of range");
    return S(items.begin() + to_size(from), items.begin() + to_size(to));
}

// @ concat
template <class S> S concat(S items, const S& more) {
    items.insert(items.end(), more.begin(), more.end());
    return items;
}

// @ without
template <class S> S without(S items, Int i) {
    if (i >= len(items)) fail("an index is out of range");
    items.erase(items.begin() + to_size(i));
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
Int min_of(const vector<Int>& items) {
    return items.at(min_element(items.begin(), items.end()) - items.begin());
}

// @ max_of
Int max_of(const vector<Int>& items) {
    return items.at(max_element(items.begin(), items.end()) - items.begin());
}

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
        if (option < len(seen)) seen[to_size(option)] = 1;
    }
    return find(seen.begin(), seen.end(), 0) - seen.begin();
}

// @ unpack
// Numbers in base 26, each ending in a small letter. An even one is a value; an odd one is
// a length to copy, from the distance that follows.
template <class S> S unpack(S values, const string& packed) {
    unsigned long long number = 0, length = 0;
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

