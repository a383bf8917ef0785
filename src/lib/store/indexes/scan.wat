;; Dot products of one int16 query with packed int8 vectors. `npm run build` compiles this file.
(module
  (import "host" "memory" (memory 1))

  ;; Writes one i32 for each of $count vectors of $size bytes, a multiple of 16.
  (func (export "scan")
    (param $query i32) (param $vector i32) (param $count i32) (param $size i32) (param $out i32)
    (local $stop i32) (local $end i32) (local $q i32) (local $bytes v128) (local $sum v128)

    (local.set $stop (i32.add (local.get $out) (i32.shl (local.get $count) (i32.const 2))))
    (block $done
      (loop $vectors
        (br_if $done (i32.ge_u (local.get $out) (local.get $stop)))
        (local.set $sum (v128.const i32x4 0 0 0 0))
        (local.set $q (local.get $query))
        (local.set $end (i32.add (local.get $vector) (local.get $size)))

        (loop $lanes
          (local.set $bytes (v128.load (local.get $vector)))
          (local.set $sum
            (i32x4.add (local.get $sum)
              (i32x4.add
                (i32x4.dot_i16x8_s
                  (i16x8.extend_low_i8x16_s (local.get $bytes))
                  (v128.load (local.get $q)))
                (i32x4.dot_i16x8_s
                  (i16x8.extend_high_i8x16_s (local.get $bytes))
                  (v128.load offset=16 (local.get $q))))))
          (local.set $q (i32.add (local.get $q) (i32.const 32)))
          (local.set $vector (i32.add (local.get $vector) (i32.const 16)))
          (br_if $lanes (i32.lt_u (local.get $vector) (local.get $end))))

        (i32.store (local.get $out)
          (i32.add
            (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
            (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))
        (local.set $out (i32.add (local.get $out) (i32.const 4)))
        (br $vectors)))))
