// Support code for emitted C++. A program gets only the pieces that it names.
// @ std
#include <algorithm>
// @ bitset
#include <bitset>
// @ std
#include <cstdio>
// @ std
#include <cstdlib>
// @ shared_ptr
#include <memory>
// @ std
#include <string>
// @ std
#include <tuple>
// @ vector
#include <vector>
// @ std
using namespace std;

// @ fail
[[noreturn]] void fail(const char* reason) {
    fprintf(stderr, "%s\n", reason);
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
    if (!plain) fail("a word is not a number");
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

// @ peek_byte
char input[1 << 16], *input_at = input, *input_end = input;

// The next byte of the input, or EOF.
inline int peek_byte() {
    if (input_at == input_end) input_end = (input_at = input) + fread(input, 1, sizeof input, stdin);
    return input_at == input_end ? EOF : (unsigned char)*input_at;
}

inline bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// @ has_input
bool has_input() {
    while (is_space(peek_byte())) ++input_at;
    return peek_byte() != EOF;
}

// @ read_word
string read_word() {
    if (!has_input()) fail("the input ends too soon");
    string word;
    while (peek_byte() != EOF && !is_space(*input_at)) {
        char* end = find_if(input_at, input_end, [](char c) { return c <= ' ' && is_space(c); });
        word.append(input_at, end);
        input_at = end;
    }
    return word;
}

// @ read_int 64
Int read_int() {
    if (!has_input()) fail("the input ends too soon");
    bool negative = *input_at == '-';
    input_at += negative || *input_at == '+';
    Int n = 0;
    do {
        unsigned digit = peek_byte() - '0';
        if (digit > 9) fail("a word of the input is not a number");
        if (n > 922337203685477580 - (digit > 7)) fail("a number is out of range");
        n = n * 10 + digit, ++input_at;
    } while (peek_byte() != EOF && !is_space(*input_at));
    return negative ? -n : n;
}

// @ read_int 128 wide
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

// @ finish
// Nothing is printed until the whole input has been read.
int finish(const string& answers) {
    if (has_input()) fail("the input goes on after the last test");
    return fwrite(answers.data(), 1, answers.size(), stdout) == answers.size() && fflush(stdout) == 0 ? 0 : 1;
}

// @ digits 64
string digits(Int n) { return to_string(n); }

// @ digits 128 wide
string digits(Int n) {
    if (n < 0) return "-" + digits(-n);
    string text;
    do text += char('0' + to_size(n % 10));
    while ((n /= 10) > 0);
    return string(text.rbegin(), text.rend());
}

// @ utf8
string utf8(const u32string& text) {
    string bytes;
    for (char32_t c : text) {
        int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
        bytes += char(more == 0 ? c : 0xff80 >> more | c >> 6 * more);
        while (more-- > 0) bytes += char(0x80 | (c >> 6 * more & 63));
    }
    return bytes;
}

// @ decimal ascii
string decimal(Int n) { return digits(n); }

// @ decimal unicode
u32string decimal(Int n) {
    string text = digits(n);
    return u32string(text.begin(), text.end());
}

// @ to_number
template <class S> Int to_number(const S& text) {
    string word;
    for (auto c : text) word += c == '-' || (c >= '0' && c <= '9') ? char(c) : '?';
    return parse_int(word);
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
    bool quick[256] = {};
    for (auto c : letters) quick[c & 255] |= c == (c & 255);
    auto is_known = [&](auto c) { return (c == (c & 255) && quick[c & 255]) || letters.find(c) != S::npos; };
    return all_of(text.begin(), text.end(), is_known);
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

// @ wrap
inline Int wrap(Int a, Int b) {
    if (a < 0) a += b;
    else if (a >= b) a -= b;
    return a >= 0 && a < b ? a : floor_mod(a, b);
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

// @ popcount 64
Int popcount(Int n) { return bitset<64>(n).count(); }

// @ popcount 128
Int popcount(Int n) {
    Int ones = 0;
    for (; n > 0; n &= n - 1) ++ones;
    return ones;
}

// @ ctz
Int ctz(Int n) { return popcount((n & -n) - 1); }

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

// @ replaced
template <class S> S replaced(S items, Int i, const typename S::value_type& item) {
    items.at(to_size(i)) = item;
    return items;
}

// @ repeated
template <class S> S repeated(const S& items, Int times) {
    S all;
    for (; times > 0 && !items.empty(); --times) all.insert(all.end(), items.begin(), items.end());
    return all;
}

// @ join
template <class S> S join(const vector<S>& texts) {
    S all;
    for (const S& text : texts) all += text;
    return all;
}

// @ sorted_rows
template <class S> S sorted_rows(S rows) {
    for (auto& row : rows) sort(row.begin(), row.end());
    return rows;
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
template <class T> T min_of(const vector<T>& items) {
    return items.at(min_element(items.begin(), items.end()) - items.begin());
}

// @ max_of
template <class T> T max_of(const vector<T>& items) {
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

// @ hash_of 64 128
inline unsigned long long hash_of(Int n) { return (unsigned long long)(n ^ n >> 31 >> 31); }

// @ hash_of wide
inline unsigned long long hash_of(const Int& n) { return n.big ? (*n.big)[0] : n.n; }

// @ mix
// Takes a key into a hash, whose highest bits are the best.
inline void mix(unsigned long long& hash, Int n) { hash = (hash ^ hash >> 29 ^ hash_of(n)) * 0x9e3779b97f4a7c15; }
template <class S, class = typename S::value_type> void mix(unsigned long long& hash, const S& items) {
    mix(hash, Int(items.size() + 1));
    for (const auto& item : items) mix(hash, item);
}
template <class... T> void mix(unsigned long long& hash, const tuple<T...>& parts) {
    apply([&](const auto&... part) { (mix(hash, part), ...); }, parts);
}

// @ Map
// A flat hash table, with open addressing.
template <class K> struct Map {
    using Key = K;
    struct Slot {
        K key;
        Int value;
    };
    int bits = 3;
    size_t count = 0;
    vector<Slot> slots = vector<Slot>(8);
    vector<bool> used = vector<bool>(8);
    size_t find(const K& key) const {
        unsigned long long hash = 0;
        mix(hash, key);
        size_t i = hash >> (64 - bits);
        while (used[i] && !(slots[i].key == key)) i = (i + 1) & (slots.size() - 1);
        return i;
    }
    Int& operator[](const K& key) {
        if (4 * count >= 3 * slots.size()) {
            Map larger{bits + 1, count, vector<Slot>(2 * slots.size()), vector<bool>(2 * slots.size())};
            for (size_t i = 0; i < slots.size(); ++i) {
                if (!used[i]) continue;
                size_t j = larger.find(slots[i].key);
                larger.used[j] = true, larger.slots[j] = std::move(slots[i]);
            }
            *this = std::move(larger);
        }
        size_t i = find(key);
        if (!used[i]) used[i] = true, slots[i].key = key, ++count;
        return slots[i].value;
    }
};

// @ tally
template <class S> Map<typename S::value_type> tally(const S& items) {
    Map<typename S::value_type> counts;
    for (const auto& item : items) ++counts[item];
    return counts;
}

// @ lookup
template <class M> Int lookup(const M& values, const typename M::Key& key, Int missing) {
    size_t i = values.find(key);
    return values.used[i] ? values.slots[i].value : missing;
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
        if (option >= 0 && option < len(seen)) seen[to_size(option)] = 1;
    }
    return find(seen.begin(), seen.end(), 0) - seen.begin();
}

// @ Graph
using Graph = vector<vector<Int>>;

// @ vertex
size_t vertex(const Graph& g, Int v) {
    if (v < 0 || v >= len(g)) fail("a vertex is out of range");
    return to_size(v);
}

// @ visit_from
// Breadth first through the vertices that have no depth yet. It returns them in that order.
vector<size_t> visit_from(const Graph& g, size_t from, vector<int>& depth) {
    vector<size_t> found = {from};
    depth[from] = 0;
    for (size_t i = 0; i < found.size(); ++i) {
        for (Int next : g[found[i]]) {
            size_t w = vertex(g, next);
            if (depth[w] < 0) depth[w] = depth[found[i]] + 1, found.push_back(w);
        }
    }
    return found;
}

// @ is_digraph
bool is_digraph(const Graph& g) {
    auto fits = [&](Int w) { return w >= 0 && w < len(g); };
    return all_of(g.begin(), g.end(), [&](auto& row) { return all_of(row.begin(), row.end(), fits); });
}

// @ is_graph
bool is_graph(const Graph& g) {
    if (!is_digraph(g)) return false;
    Graph back(g.size());
    for (size_t v = 0; v < g.size(); ++v) {
        for (Int w : g[v]) back[to_size(w)].push_back(v);
    }
    return back == sorted_rows(g);
}

// @ is_dag
bool is_dag(const Graph& g) {
    if (!is_digraph(g)) return false;
    vector<size_t> entering(g.size()), order;
    for (const auto& row : g) {
        for (Int w : row) ++entering[to_size(w)];
    }
    for (size_t v = 0; v < g.size(); ++v) {
        if (entering[v] == 0) order.push_back(v);
    }
    for (size_t i = 0; i < order.size(); ++i) {
        for (Int w : g[order[i]]) {
            if (--entering[to_size(w)] == 0) order.push_back(to_size(w));
        }
    }
    return order.size() == g.size();
}

// @ spans
bool spans(const Graph& g) {
    size_t arcs = 0;
    for (const auto& row : g) arcs += row.size();
    vector<int> depth(g.size(), -1);
    return g.empty() || (arcs == 2 * g.size() - 2 && visit_from(g, 0, depth).size() == g.size());
}

// @ is_tree
bool is_tree(const Graph& g) { return is_graph(g) && spans(g); }

// @ Paths
// A graph as seen from vertex 0. Skew-binary jumps reach any ancestor in log(n) steps.
struct Paths {
    vector<int> depth, parent, jump;
    bool has_parents = false, is_tree = false;
    mutable vector<vector<int>> rows;  // Outside a tree, the distances from `kept` of the vertices.
    mutable size_t kept = 0;
    Paths(const Graph& g) : depth(g.size(), -1), parent(depth), jump(g.size()) {
        if (g.empty() || !is_digraph(g)) return;
        vector<size_t> order = visit_from(g, 0, depth);
        has_parents = true, is_tree = order.size() == g.size();
        for (size_t v = 0; v < g.size(); ++v) has_parents &= depth[v] >= 0 || g[v].empty();
        size_t arcs = 0;
        for (size_t v : order) {
            arcs += g[v].size();
            for (Int w : g[v]) {
                if (parent[v] < 0 && depth[to_size(w)] < depth[v]) parent[v] = to_size(w);
            }
            int p = parent[v];
            is_tree &= v == 0 || (p >= 0 && depth[p] + 1 == depth[v]);
            if (p >= 0) jump[v] = depth[p] + depth[jump[jump[p]]] == 2 * depth[jump[p]] ? jump[jump[p]] : p;
        }
        for (size_t v : order) {
            for (Int w : g[v]) is_tree &= w == parent[v] || parent[to_size(w)] == int(v);
        }
        is_tree &= arcs == 2 * g.size() - 2;
    }
};

// @ parent_of
Int parent_of(const Graph& g, const Paths& paths, Int v) {
    if (!paths.has_parents) fail("the lists are not a tree");
    return paths.parent[vertex(g, v)];
}

// @ children_of
vector<Int> children_of(const Graph& g, const Paths& paths, Int v) {
    vector<Int> found;
    parent_of(g, paths, v);
    for (Int w : g[to_size(v)]) {
        if (paths.parent[to_size(w)] == v) found.push_back(w);
    }
    return found;
}

// @ subtree_of
vector<Int> subtree_of(const Graph& g, const Paths& paths, Int v) {
    vector<Int> found = {v};
    for (size_t i = 0; i < found.size(); ++i) {
        for (Int w : distinct(children_of(g, paths, found[i]))) found.push_back(w);
    }
    return sorted(found);
}

// @ distance_of
Int distance_of(const Graph& g, const Paths& paths, Int from, Int to) {
    size_t u = vertex(g, from);
    if (!paths.is_tree && (paths.kept == 0 || paths.rows[u].empty())) {
        if (paths.kept == 0 || paths.kept * g.size() > 4000000) paths.rows = vector<vector<int>>(g.size()), paths.kept = 0;
        paths.rows[u].assign(g.size(), -1), ++paths.kept;
        visit_from(g, u, paths.rows[u]);
    }
    if (to < 0 || to >= len(g)) return -1;
    size_t v = to_size(to);
    if (!paths.is_tree) return paths.rows[u][v];
    const auto &depth = paths.depth, &jump = paths.jump, &parent = paths.parent;
    int both = depth[u] + depth[v];
    if (depth[u] < depth[v]) swap(u, v);
    while (depth[u] > depth[v]) u = depth[jump[u]] >= depth[v] ? jump[u] : parent[u];
    while (u != v) {
        const auto& step = jump[u] != jump[v] ? jump : parent;
        u = step[u], v = step[v];
    }
    return both - 2 * depth[u];
}

// @ reachable_from
vector<Int> reachable_from(const Graph& g, Int v) {
    vector<int> depth(g.size(), -1);
    vector<size_t> found = sorted(visit_from(g, vertex(g, v), depth));
    return vector<Int>(found.begin(), found.end());
}

// @ components_of
Graph components_of(const Graph& g) {
    if (!is_graph(g)) fail("the lists are not an undirected graph");
    vector<int> depth(g.size(), -1);
    Graph all;
    for (size_t v = 0; v < g.size(); ++v) {
        if (depth[v] >= 0) continue;
        vector<size_t> found = sorted(visit_from(g, v, depth));
        all.emplace_back(found.begin(), found.end());
    }
    return all;
}

// @ induced
Graph induced(const Graph& g, const vector<Int>& kept) {
    vector<Int> number(g.size(), -1);
    for (size_t i = 0; i < kept.size(); ++i) number[vertex(g, kept[i])] = i;
    Graph rows(kept.size());
    for (size_t i = 0; i < kept.size(); ++i) {
        for (Int w : g[to_size(kept[i])]) {
            if (w >= 0 && w < len(g) && number[to_size(w)] >= 0) rows[i].push_back(number[to_size(w)]);
        }
    }
    return sorted_rows(std::move(rows));
}

// @ pass_back
// Retrograde analysis. 0 is a loss, 1 a win, and 2 is open, and a draw if it stays so. The moves
// of position v lead to targets[starts[v]], up to starts[v + 1].
vector<unsigned char> pass_back(vector<unsigned char> outcomes, const vector<unsigned>& starts, const vector<unsigned>& targets) {
    size_t n = outcomes.size();
    vector<unsigned> first(n + 1), parents(targets.size()), left(n), settled;
    for (unsigned w : targets) ++first[w];
    for (size_t v = 0; v < n; ++v) first[v + 1] += first[v];
    for (size_t v = 0; v < n; ++v) {
        for (size_t i = starts[v]; i < starts[v + 1]; ++i) parents[--first[targets[i]]] = v;
        if (outcomes[v] != 2) settled.push_back(v);
        else left[v] = starts[v + 1] - starts[v];
    }
    while (!settled.empty()) {
        size_t w = pop(settled);
        bool wins = outcomes[w] == 0;
        for (size_t i = first[w]; i < first[w + 1]; ++i) {
            size_t v = parents[i];
            if (left[v] > 0 && (wins || --left[v] == 0)) left[v] = 0, outcomes[v] = wins, settled.push_back(v);
        }
    }
    return outcomes;
}

// @ deletion_grundy
// Rows that no move joins are separate games, so only connected sets of rows are searched.
struct Deletions {
    using Rows = unsigned __int128;
    vector<pair<Rows, Rows>> moves[128];  // What each needs and deletes, by its first row.
    Rows near[128] = {};
    Map<tuple<long long, long long>> known;
    static int first(Rows rows) {
        return (unsigned long long)rows ? __builtin_ctzll(rows) : 64 + __builtin_ctzll(rows >> 64);
    }
    size_t sum(Rows rows) {
        size_t total = 0;
        while (rows) {
            Rows part = rows & -rows;
            for (Rows done = 0, news; (news = part & ~done) && part != rows; done |= news & -news) {
                part |= near[first(news)] & rows;
            }
            total ^= value(part), rows ^= part;
        }
        return total;
    }
    size_t value(Rows part) {
        tuple<long long, long long> key(part >> 64, part);
        if (Int found = lookup(known, key, -1); found >= 0) return to_size(found);
        Rows reached = 0;  // No value passes the number of rows.
        for (Rows rest = part; rest; rest &= rest - 1) {
            for (auto [needs, deletes] : moves[first(rest)]) {
                if (!(needs & ~part)) reached |= Rows(1) << sum(part & ~deletes);
            }
        }
        return to_size(known[key] = ~reached ? first(~reached) : 128);
    }
};

Int deletion_grundy(const vector<vector<Int>>& needs, const vector<vector<Int>>& deletes) {
    Deletions game;
    Deletions::Rows live = 0, one = 1;
    for (size_t i = 0; i < needs.size(); ++i) {
        Deletions::Rows needed = 0, deleted = 0;
        for (Int row : needs[i]) needed |= one << to_size(row);
        for (Int row : deletes[i]) deleted |= one << to_size(row), game.near[to_size(row)] |= needed;
        for (Int row : needs[i]) game.near[to_size(row)] |= needed | deleted;
        if (!(needed & deleted)) fail("a move can be made for ever");
        game.moves[Deletions::first(needed)].emplace_back(needed, deleted);
        live |= needed;
    }
    return game.sum(live);
}

// @ period_of
// The least number of rows by which the last `window` rows of the table repeat earlier ones, or 0.
// Knuth-Morris-Pratt, from the end.
template <class S> Int period_of(const S& table, Int row, Int window) {
    size_t step = to_size(row), wanted = step * to_size(window);
    auto back = table.rbegin();
    vector<size_t> border(wanted);
    for (size_t i = 1, k = 0; i < table.size(); ++i) {
        while (k > 0 && (k == wanted || back[i] != back[k])) k = border[k - 1];
        k += back[i] == back[k];
        if (i < wanted) border[i] = k;
        if (k == wanted && (i + 1) % step == 0) return (i + 1 - wanted) / step;
    }
    return 0;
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

