//! Every operation, on each instruction set that this processor has, against plain arithmetic.

use proptest::prelude::*;

use super::{Gatherable, Lanes, MOST_LANES, Simd, Vectorised, run};

type Words = [u32; MOST_LANES];

#[derive(Clone, Copy)]
struct Check {
    a: Words,
    b: Words,
    table: [u8; 32],
}

impl Vectorised for Check {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let Self { a, b, table } = self;
        let expect = |vector, plain: &dyn Fn(u32, u32) -> u32| {
            let mut words = [0; MOST_LANES];
            lanes.store(&mut words, vector);
            let wanted: Vec<u32> = (0..L::COUNT).map(|lane| plain(a[lane], b[lane])).collect();
            assert_eq!(words[..L::COUNT], wanted);
        };
        let (x, y) = (lanes.load(&a), lanes.load(&b));
        let small = y & lanes.splat(31);
        expect(x + y, &u32::wrapping_add);
        expect(x - y, &u32::wrapping_sub);
        expect(x * y, &u32::wrapping_mul);
        expect(x | y, &|a, b| a | b);
        expect(x ^ y, &|a, b| a ^ b);
        expect(x << small, &|a, b| a << (b % 32));
        expect(x >> small, &|a, b| a >> (b % 32));
        expect(lanes.min(x, y), &u32::min);
        expect(lanes.look_up(&table, small), &|_, b| {
            table[b as usize % 32].into()
        });

        let eight = *a.first_chunk().unwrap();
        expect(lanes.select(&eight, y & lanes.splat(7)), &|_, b| {
            eight[b as usize % 8]
        });

        let word_at = |offset: u32, further: usize| {
            let start = offset.min(24) as usize + further;
            u32::from_le_bytes(*table[start..].first_chunk().unwrap())
        };
        let bytes = Gatherable::new(&table);
        expect(lanes.gather(&bytes, small), &|_, b| word_at(b % 32, 0));
        expect(lanes.gather(&bytes, x), &|a, _| word_at(a, 0));
        let [first, second] = lanes.gather_pair(&bytes, small);
        expect(first, &|_, b| word_at(b % 32, 0));
        expect(second, &|_, b| word_at(b % 32, 4));

        let signed = (0..L::COUNT).filter(|&lane| b[lane] >> 31 == 1);
        assert_eq!(
            lanes.signs(y),
            signed.clone().map(|lane| 1 << lane).sum::<u32>()
        );
        let kept: Vec<u32> = signed.map(|lane| a[lane]).collect();
        let mut words = [0; MOST_LANES];
        lanes.compress(&mut words, x, lanes.signs(y));
        assert_eq!(words[..kept.len()], kept);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn every_operation_is_plain_arithmetic_on_each_lane(a: Words, b: Words, table: [u8; 32]) {
        for cap in Simd::ALL {
            run(cap, Check { a, b, table });
        }
    }
}
