package sample

// Go is tested with the standard library.
var Go = &Language{
	Name:       "Go",
	Project:    map[string]string{"go.mod": "module example.com/shop\n\ngo 1.24\n"},
	sourcePath: "$area/$name.go",
	source: `package shop

type $Name struct{ Prices []int }

func (x *$Name) Add(price int) { x.Prices = append(x.Prices, price) }

func (x *$Name) Total() (sum int) {
	for _, price := range x.Prices {
		sum += 2 * price
	}
	return sum
}
`,
	testPath: "$area/$name$moved_test.go",
	testFile: `package shop

import (
	"reflect"
	"testing"
)
$tests
func Test$NameDoubles(t *testing.T) {
	for _, c := range []struct {
		name         string
		price, total int
	}{
$rows	} {
		t.Run(c.name, func(t *testing.T) {
			if got := (&$Name{Prices: []int{c.price}}).Total(); got != c.total {
				t.Errorf("got %d, want %d", got, c.total)
			}
		})
	}
}
`,
	tests: []string{`
func Test$Name_$verbLines$i(t *testing.T) {
$skip	$noun := &$Name{}
	$noun.Add($price)
	$noun.Add(0)
	if got := $noun.Total(); got != $total {
		t.Fatalf("the total of $noun $i is %d, want %d", got, $total)
	}
	if want := []int{$price, 0}; !reflect.DeepEqual($noun.Prices, want) {
		t.Errorf("the prices are %v, want %v", $noun.Prices, want)
	}
$extra}
`},
	row:   "\t\t{\"case %d\", %d, %d},\n",
	skip:  "\tt.Skip(\"later\")\n",
	extra: "\tif len($noun.Prices) != 2 {\n\t\tt.Error(\"a price is lost\")\n\t}\n",
}

// Python is tested with pytest.
var Python = &Language{
	Name:       "Python",
	Project:    map[string]string{"pyproject.toml": "[project]\nname = \"shop\"\n\n[tool.pytest.ini_options]\ntestpaths = [\"tests\"]\n"},
	sourcePath: "shop/$name.py",
	source: `class $Name:
    def __init__(self):
        self.prices = []

    def add(self, price):
        if price < 0:
            raise ValueError("negative price")
        self.prices.append(price)
        return self

    def total(self):
        return 2 * sum(self.prices)
`,
	testPath: "tests/$area/test_$name$moved.py",
	testFile: `import pytest

from shop.$name import $Name


@pytest.fixture
def $noun():
    return $Name()
$tests

@pytest.mark.parametrize("title, price, total", [
$rows])
def test_doubles($noun, title, price, total):
    assert $noun.add(price).total() == total
`,
	tests: []string{`

$skipdef test_$verb_the_lines_of_$noun_$i_when_each_is_added_once($noun):
    """A refused line must leave no trace behind."""
    $noun.add($price).add(0)
    with pytest.raises(ValueError, match="negative price"):
        $noun.add(-$price)

    assert $noun.total() == $total
    assert $noun.prices == [$price, 0]
$extra`},
	row:   "    (\"case %d\", %d, %d),\n",
	skip:  "@pytest.mark.skip\n",
	extra: "    assert len($noun.prices) == 2\n",
}

// Java is tested with JUnit 5.
var Java = &Language{
	Name:       "Java",
	Project:    map[string]string{"pom.xml": "<project><modelVersion>4.0.0</modelVersion><artifactId>shop</artifactId></project>\n"},
	sourcePath: "src/main/java/$area/$Name.java",
	source: `import java.util.*;

public class $Name {
    public final List<Integer> prices = new ArrayList<>();

    public $Name add(int price) {
        if (price < 0) throw new IllegalArgumentException("negative price");
        prices.add(price);
        return this;
    }

    public int total() {
        return 2 * prices.stream().mapToInt(Integer::intValue).sum();
    }
}
`,
	testPath: "src/test/java/$area/$Name$movedTest.java",
	testFile: `import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class $Name$movedTest {
    private final $Name $noun = new $Name();
$tests
    @ParameterizedTest
    @CsvSource({
$rows    })
    void doubles(String title, int price, int total) {
        assertEquals(total, $noun.add(price).total());
    }
}
`,
	tests: []string{`
$skip    @Test
    void $verbTheLinesWhenEachIsAddedOnce$i() {
        // A refused line must leave no trace behind.
        $noun.add($price).add(0);
        assertThrows(IllegalArgumentException.class, () -> $noun.add(-$price));

        assertEquals($total, $noun.total());
        assertEquals(List.of($price, 0), $noun.prices);
$extra    }
`},
	row:   "        \"case %d, %d, %d\",\n",
	skip:  "    @Disabled\n",
	extra: "        assertEquals(2, $noun.prices.size());\n",
}

// Rust has integration tests, and no tables.
var Rust = &Language{
	Name:       "Rust",
	Project:    map[string]string{"Cargo.toml": "[package]\nname = \"shop\"\nedition = \"2021\"\n"},
	sourcePath: "src/$name.rs",
	source: `#[derive(Default)]
pub struct $Name {
    pub prices: Vec<i64>,
}

impl $Name {
    pub fn add(&mut self, price: i64) -> Result<(), &'static str> {
        if price < 0 {
            return Err("negative price");
        }
        self.prices.push(price);
        Ok(())
    }

    pub fn total(&self) -> i64 {
        2 * self.prices.iter().sum::<i64>()
    }
}
`,
	testPath: "tests/$name$moved.rs",
	testFile: `use shop::$name::$Name;
$tests
#[test]
fn doubles() {
    for (title, price, total) in [
$rows    ] {
        assert_eq!($Name { prices: vec![price] }.total(), total, "{title}");
    }
}
`,
	tests: []string{`
#[test]
$skipfn $verb_the_lines_of_$noun_$i_when_each_is_added_once() {
    // A refused line must leave no trace behind.
    let mut $noun = $Name::default();
    $noun.add($price).unwrap();
    $noun.add(0).unwrap();
    assert_eq!($noun.add(-$price), Err("negative price"));

    assert_eq!($noun.total(), $total);
    assert_eq!($noun.prices, vec![$price, 0]);
$extra}
`},
	row:   "        (\"case %d\", %d, %d),\n",
	skip:  "#[ignore]\n",
	extra: "    assert_eq!($noun.prices.len(), 2);\n",
}
