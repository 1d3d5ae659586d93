//! Every operation, on each instruction set that this processor has, against plain arithmetic.

use proptest::prelude::*;

use super::{Indexes, Lanes, MOST_LANES, Simd, Vectorised, run};

type Words = [u32; MOST_LANES];

#[derive(Clone, Copy)]
struct Check {
    a: Words,
    b: Words,
}

impl Vectorised for Check {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let Self { a, b } = self;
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
        expect(lanes.less(x & lanes.splat(31), small), &|a, b| {
            if a % 32 < b % 32 { u32::MAX } else { 0 }
        });

        let eight = *a.first_chunk().unwrap();
        expect(lanes.select(&eight, y & lanes.splat(7)), &|_, b| {
            eight[b as usize % 8]
        });

        let table: Vec<u64> = a
            .iter()
            .map(|&low| u64::from(!low) << 32 | u64::from(low))
            .collect();
        let mut indexes = Indexes::<1, MOST_LANES>::ZERO;
        indexes.aim_at(&table);
        indexes.store(lanes, 0, small);
        let item = |index: u32| a[(index as usize % 32).min(MOST_LANES - 1)];
        expect(indexes.gather(lanes, 0, &a), &|_, b| item(b));
        let [low, high] = indexes.gather_pairs(lanes, 0, &table);
        expect(low, &|_, b| item(b));
        expect(high, &|_, b| !item(b));

        let [first, second]: [[i16; 16]; 2] = bytemuck::cast(a);
        let products = (0..16).map(|at| i64::from(first[at]) * i64::from(second[at]));
        assert_eq!(lanes.dot(first, second), products.sum::<i64>() as i32);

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
    fn every_operation_is_plain_arithmetic_on_each_lane(a: Words, b: Words) {
        for cap in Simd::ALL {
            run(cap, Check { a, b });
        }
    }
}
